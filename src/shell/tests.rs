//! What command lines come down to.

use std::path::Path;

use super::*;

fn script(line: &str) -> Script {
    parse(line, Path::new("/shop"), Path::new("/home/me")).unwrap()
}

/// The calls that aren't wrappers, as `program|arg|arg`, with `?` for what is unknown.
fn calls(line: &str) -> Vec<String> {
    let spell = |call: &Call| {
        let words = [call.program.as_str()].into_iter().chain(call.args.iter().map(|arg| arg.text.as_str()));
        words.collect::<Vec<_>>().join("|").replace(UNKNOWN, "?")
    };
    script(line).calls.iter().filter(|call| !call.wraps).map(spell).collect()
}

fn last(line: &str) -> Call {
    script(line).calls.pop().unwrap()
}

#[test]
fn words_expand_as_in_bash() {
    for (line, expected) in [
        (r#"\rm a\ b "x\"\$y\n" '' $'a\tb'"#, "rm|a b|x\"$y\\n||a\tb"),
        ("e ~ ~/a '~' of=~/b \"$HOME\"/c $PWD", "e|/home/me|/home/me/a|~|of=/home/me/b|/home/me/c|/shop"),
        ("e a{b,c{d,e}} {} '{x,y}' {1..3} @{1}", "e|ab|acd|ace|{}|{x,y}|1|2|3|@{1}"),
        ("a='x y'; e $a \"$a\" $b ${b:-z} ${a%y}", "e|x|y|x y|?|z|x"),
        ("a=(x 'y z'); a+=(w); e \"${a[@]}\"", "e|x|y z|w"),
        ("e $(echo a b) \"$(pwd)/x\" `date`", "e|a|b|/shop/x|?"),
        ("e \"$(cat <<'E'\nit's (a\nE\n)\"", "e|it's (a"),
        ("e a \\\n b é", "e|a|b|é"),
        ("f() { e \"$2\" \"$@\"; f; }; f a b | g", "g"),
    ] {
        assert_eq!(calls(line).last().unwrap(), expected, "{line}");
    }
}

#[test]
fn wrappers_are_looked_through() {
    for line in [
        "sudo -u root env A=b timeout -s KILL 5 nice -n 3 /bin/rm -r x",
        "bash -lc 'rm -r \"$1\"' _ x",
        "eval \"rm -r\" x",
        "echo x | xargs -n1 rm -r",
        "echo x | xargs -I% sh -c 'rm -r %'",
        "sh <<E\nrm -r x\nE",
        "echo 'rm -r x' | bash",
        "ssh -p 22 host 'rm -r x'",
        "docker compose -f a.yml exec -T -u root db rm -r x",
        "kubectl -n a exec pod -- rm -r x",
        "uv run --with a rm -r x",
        "pnpm --filter a exec rm -r x",
        "f() { rm -r \"$1\"; }; f x",
        "trap 'rm -r $d' EXIT; d=x",
        "e `a \\`rm -r x\\``",
        "e $((rm -r x) | y)",
        "python3 -c 'import os; os.system(\"rm -r x\")'",
        "node -e 'spawnSync(\"rm\", [\"-r\", \"x\"])'",
        "if true; then rm -r x",
    ] {
        assert!(calls(line).contains(&"rm|-r|x".to_owned()), "{line}: {:?}", calls(line));
    }
}

#[test]
fn data_is_not_a_call() {
    for line in [
        "echo rm -r x",
        "cat <<'E'\n$(rm -r x)\nE",
        "# rm -r x",
        "command -v rm",
        "f() { rm x; }",
        "pnpm rm x",
    ] {
        assert!(script(line).calls.iter().all(|call| call.program != "rm"), "{line}");
    }
}

#[test]
fn the_working_directory_is_followed() {
    for (line, expected) in [
        ("cd a && cd ../b && e", Some("/shop/b")),
        ("(cd a); cd b | x; e", Some("/shop")),
        ("cd && e", Some("/home/me")),
        ("pushd a && popd && e", Some("/shop")),
        ("cd missing; e", Some("/shop")),
        ("mkdir new; cd new; e", Some("/shop/new")),
        ("cd \"$X/..\" && e", None),
        ("ssh host e", None),
    ] {
        assert_eq!(last(line).folder(), expected.map(Path::new), "{line}");
    }
}

#[test]
fn output_is_traced_to_its_readers() {
    let calls = script("t=$(a); b \"$t\" | c > out; d >/dev/null").calls;
    assert_eq!(Vec::from_iter(calls[1].sources()), [0]);
    assert_eq!(Vec::from_iter(calls[2].sources()), [1]);
    let file = Output::File(Redirect { path: Path::new("/shop/out").into(), append: false });
    let outputs = Vec::from_iter(calls.iter().map(|call| call.output.clone()));
    assert_eq!(outputs, [Output::Captured, Output::Captured, file, Output::Discarded]);
}

#[test]
fn a_test_marks_a_path_as_missing() {
    for line in [
        "[ -f a ] || e",
        "test ! -e a && e",
        "if [[ ! -f a ]]; then e; fi",
        "if [ -f a ]; then :; else e; fi",
    ] {
        assert_eq!(last(line).missing.as_deref(), Some(Path::new("/shop/a")), "{line}");
    }
    assert_eq!(last("[ -f a ] && e").missing, None);
}

#[test]
fn options_are_read_in_every_spelling() {
    let call = last("e a -xmtext --long=1 -n 2 -auto-approve=false --force b -- -c");
    let options = call.options("-m -n -auto-approve");
    assert!(options.has("-x") && options.has("-f --force") && !options.has("-t -c -auto-approve"));
    assert_eq!(Vec::from_iter(options.values("-m --long -n").map(|arg| &arg.text)), ["text", "1", "2"]);
    assert_eq!(Vec::from_iter(options.operands.iter().map(|arg| &arg.text)), ["a", "b", "-c"]);
    assert_eq!(options.separator, Some(2));
}

#[test]
fn any_jumble_of_shell_syntax_is_read_or_refused() {
    let pieces = Vec::from_iter(
        "$(¦)¦`¦\\¦'¦\"¦${¦}¦{¦,¦$((¦<<E\n¦\nE\n¦<<-¦<(¦>¦|¦&&¦;¦\n¦ ¦ ¦é¦日¦a¦a=¦$a¦:-¦%¦[[ ¦]]¦[¦*¦~¦-¦--¦#¦\
         for a in ¦; do ¦; done¦f() ¦sh -c ¦eval ¦xargs -I¦printf ¦echo ¦docker run -v ¦python -c ¦cd ¦ssh a "
            .split('¦'),
    );
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..5000 {
        let line = String::from_iter((0..random.usize(1..14)).map(|_| pieces[random.usize(..pieces.len())]));
        let read =
            std::panic::catch_unwind(|| parse(&line, Path::new("/shop"), Path::new("/home/me")).is_ok());
        assert!(read.is_ok(), "{line:?}");
    }
}
