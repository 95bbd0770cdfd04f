//! Reads a request's body, within a limit, and undoes its compression.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::header::CONTENT_ENCODING;
use hyper::{HeaderMap, StatusCode};
use ruzstd::decoding::StreamingDecoder;

use super::refusal::Refusal;

/// Twice what Anthropic's API takes. It holds before and after decompression.
const LARGEST: usize = 64 << 20;

fn within_limit(size: usize) -> Result<usize, Refusal> {
    let cause =
        || format!("the request wasn't sent, because its body is over the limit of {} MB", LARGEST >> 20);
    if size <= LARGEST { Ok(size) } else { Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause())) }
}

pub async fn read(body: &mut Incoming) -> Result<Vec<u8>, Refusal> {
    let mut bytes =
        Vec::with_capacity(within_limit(body.size_hint().lower().try_into().unwrap_or(usize::MAX))?);
    while let Some(frame) = body.frame().await {
        let piece = frame.map_err(|_| Refusal::unreadable("broke off"))?.into_data().unwrap_or_default();
        within_limit(bytes.len() + piece.len())?;
        bytes.extend_from_slice(&piece);
    }
    Ok(bytes)
}

/// A client that is cut off while it still sends reports that, and never sees our answer.
pub async fn discard(mut body: Incoming) {
    while let Some(Ok(_)) = body.frame().await {}
}

pub fn decompressed<'a>(headers: &HeaderMap, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>, Refusal> {
    let codings: Vec<_> =
        headers.get_all(CONTENT_ENCODING).iter().map(|name| name.as_bytes().to_ascii_lowercase()).collect();
    let (mut plain, mut rest) = (Vec::new(), bytes);
    // The original is sent on if it holds no secret, so no part of it may stay unread.
    while !rest.is_empty() {
        let mut append =
            |reader: &mut dyn Read| reader.take((LARGEST + 1 - plain.len()) as u64).read_to_end(&mut plain);
        let read = match codings.join(&b',').as_slice() {
            b"" | b"identity" => return Ok(bytes.into()),
            b"gzip" => append(&mut MultiGzDecoder::new(&mut rest)),
            b"deflate" => append(&mut ZlibDecoder::new(&mut rest)),
            b"zstd" => StreamingDecoder::new(&mut rest)
                .map_err(io::Error::other)
                .and_then(|mut frame| append(&mut frame)),
            _ => return Err(Refusal::unreadable("has a Content-Encoding other than gzip, deflate or zstd")),
        };
        read.map_err(|_| Refusal::unreadable("can't be decompressed as its Content-Encoding says"))?;
        within_limit(plain.len())?;
    }
    Ok(plain.into())
}
