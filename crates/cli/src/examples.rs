//! The files of the `examples` folder, which the playground offers.

/// Each with its path in that folder.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

fn is_support(name: &str) -> bool {
    name.contains("support/") || name.ends_with(".css")
}

pub fn runnable() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().copied().filter(|(name, _)| !is_support(name))
}

/// What an example loads from this URL, whichever folder it is run in.
pub fn support_file(url: &str) -> Option<&'static str> {
    let path = url.strip_prefix("file:")?;
    let is_it =
        |name: &str| path.ends_with(&format!("/{}", &name[name.find("support/").unwrap_or(0)..]));
    FILES.iter().find(|(name, _)| is_support(name) && is_it(name)).map(|(_, text)| *text)
}
