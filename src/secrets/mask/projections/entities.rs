//! The names that HTML and XML have for signs and letters.

const LONGEST_NAME: usize = 6;

#[rustfmt::skip]
const SIGNS: &[(&str, char)] = &[
    ("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("excl", '!'), ("num", '#'),
    ("dollar", '$'), ("percnt", '%'), ("lpar", '('), ("rpar", ')'), ("ast", '*'), ("plus", '+'),
    ("comma", ','), ("period", '.'), ("sol", '/'), ("colon", ':'), ("semi", ';'), ("equals", '='),
    ("quest", '?'), ("commat", '@'), ("lbrack", '['), ("lsqb", '['), ("bsol", '\\'), ("rbrack", ']'),
    ("rsqb", ']'), ("Hat", '^'), ("lowbar", '_'), ("grave", '`'), ("lbrace", '{'), ("lcub", '{'),
    ("vert", '|'), ("verbar", '|'), ("rbrace", '}'), ("rcub", '}'), ("euro", '€'),
];

/// In the order of their code points, from U+00A0 on.
const LATIN_1: &str = "\
    nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 \
    sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc \
    Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve \
    Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute \
    acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde \
    ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml";

/// The length and the letter of the entity with which a text starts.
pub(super) fn named(text: &[u8]) -> Option<(usize, char)> {
    let length = text[1..].iter().take(LONGEST_NAME + 1).position(|byte| !byte.is_ascii_alphanumeric())?;
    let name = text[1..=1 + length].strip_suffix(b";")?;
    let mut all = SIGNS.iter().copied().chain(LATIN_1.split(' ').zip('\u{a0}'..));
    all.find(|(known, _)| known.as_bytes() == name).map(|(_, letter)| (name.len() + 2, letter))
}
