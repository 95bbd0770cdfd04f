payments:
  live: true
  retries: 3
  signing_secret: made-up-example-9931
