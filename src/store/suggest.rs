//! Messages for names that are not known.

/// Says that `name` is no known `what`, and offers the closest of `known`, or lists them if they are few.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let plain = |text: &str| text.trim().to_lowercase().replace([' ', '-'], "_");
    let typed = plain(name);
    let closest = known
        .iter()
        .map(|&candidate| {
            let spelt = plain(candidate);
            let one_extends_the_other = spelt.starts_with(&typed) || typed.starts_with(&spelt);
            let bonus = if one_extends_the_other { 0.3 } else { 0.0 };
            (strsim::normalized_damerau_levenshtein(&typed, &spelt) + bonus, candidate)
        })
        .reduce(|best, next| if next.0 > best.0 { next } else { best });
    match closest {
        Some((likeness, candidate)) if likeness >= 0.5 => {
            format!("unknown {what} `{name}`; did you mean `{candidate}`?")
        }
        Some(_) if known.len() <= 16 => {
            format!("unknown {what} `{name}`; expected one of `{}`", known.join("`, `"))
        }
        _ => format!("unknown {what} `{name}`"),
    }
}
