//! Slips that a word processor or a keyboard layout makes, and that RON's own errors do not name.

/// What is wrong with a line near a syntax error, if it is one of them.
pub(super) fn in_line(line: &str) -> Option<String> {
    let pieces: Vec<_> = line.split('"').collect();
    for (index, piece) in pieces.iter().enumerate() {
        // Anything may stand in a text that is closed on this line, or in a comment.
        let is_text = index % 2 == 1 && index + 1 < pieces.len();
        if is_text {
            continue;
        }
        let code = piece.split("//").next().unwrap_or_default();
        let typo = odd_character(code).or_else(|| decimal_comma(code));
        if typo.is_some() || code.len() < piece.len() {
            return typo;
        }
    }
    None
}

fn odd_character(code: &str) -> Option<String> {
    code.chars().find_map(|character| match character {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            Some(format!("{character} is a curly quote; put text between straight ones, as in \"Pike\""))
        }
        '\u{a0}' | '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{2060}' | '\u{3000}' => Some(format!(
            "there is a non-breaking or other special space (U+{:04X}); replace it with a plain one",
            u32::from(character)
        )),
        '−' | '–' | '—' => Some(format!("{character} is a dash; write a minus as -")),
        _ => None,
    })
}

/// Only a key's own number is looked at. In a list, `1,5` is two numbers.
fn decimal_comma(code: &str) -> Option<String> {
    code.split(':').skip(1).find_map(|value| {
        let (whole, rest) = value.trim_start().split_once(',')?;
        let fraction = rest.split(|character: char| !character.is_ascii_digit()).next()?;
        let is_number = whole.parse::<i64>().is_ok() && !fraction.is_empty();
        is_number.then(|| format!("`{whole},{fraction}` has a decimal comma; write {whole}.{fraction}"))
    })
}
