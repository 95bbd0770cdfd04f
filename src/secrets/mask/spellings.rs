//! The encodings of a secret that can't be undone in a text, since nothing marks where they start.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// One spelling, and how many of its bytes spell the first `prefix` bytes of the secret.
pub(super) type Emit<'a> = dyn FnMut(&[u8], usize) + 'a;

/// Calls `emit` with each spelling other than the secret as it is.
pub(super) fn encodings(secret: &str, prefix: usize, scratch: &mut Vec<u8>, emit: &mut Emit) {
    hex(secret, scratch);
    emit(scratch, prefix * 2);
    // Letters and digits never make a `+` or a `/` in base64.
    let is_plain = secret.bytes().all(|byte| byte.is_ascii_alphanumeric());
    for shift in 0..3 {
        base64(secret.as_bytes(), shift, scratch);
        let prefix = (prefix * 4).div_ceil(3);
        emit(scratch, prefix);
        if !is_plain && scratch.iter().any(|byte| b"+/".contains(byte)) {
            scratch.iter_mut().for_each(|byte| *byte = url_safe(*byte));
            emit(scratch, prefix);
        }
    }
    if !secret.is_ascii() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            emit(&secret.encode_utf16().flat_map(order).collect::<Vec<_>>(), prefix * 2);
        }
        // As a program shows it that takes UTF-8 for Latin-1.
        emit(secret.bytes().map(char::from).collect::<String>().as_bytes(), prefix);
    }
}

fn hex(secret: &str, out: &mut Vec<u8>) {
    let digit = |value: u8| value + if value < 10 { b'0' } else { b'a' - 10 };
    out.resize(secret.len() * 2, 0);
    for (pair, byte) in out.as_chunks_mut().0.iter_mut().zip(secret.bytes()) {
        *pair = [digit(byte >> 4), digit(byte & 15)];
    }
}

/// The digits that the bytes decide alone, when `lead` of them end a group of three.
/// The digit on either side of those depends on the neighbours too.
fn base64(bytes: &[u8], lead: usize, out: &mut Vec<u8>) {
    let (first, rest) = bytes.split_at(lead.min(bytes.len()));
    let (mut group, mut digits) = ([0; 3], [0; 4]);
    group[3 - first.len()..].copy_from_slice(first);
    out.resize(first.len() + rest.len() * 4 / 3 + 4, 0);
    STANDARD_NO_PAD.encode_slice(group, &mut digits).expect("three bytes make four digits");
    STANDARD_NO_PAD.encode_slice(rest, &mut out[first.len()..]).expect("there is room for each group");
    out[..first.len()].copy_from_slice(&digits[4 - first.len()..]);
    out.truncate(first.len() + rest.len() * 4 / 3);
}

fn url_safe(digit: u8) -> u8 {
    match digit {
        b'+' => b'-',
        b'/' => b'_',
        other => other,
    }
}
