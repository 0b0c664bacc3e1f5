//! The way from a place in a built script to the place that its author wrote. A map is read only
//! when a place is to be shown, and the page learns nothing of it.
//!
//! <https://tc39.es/ecma426/>

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use encoding_rs::UTF_8;
use oxc_sourcemap::{SourceMap, Token};
use rustc_hash::FxBuildHasher;
use url::Url;

use super::fetch::text::{decode, read_source};
use super::fetch::{Access, Credentials, Guard, Mode, Request};
use super::lock;
use super::origin::Origin;
use super::places::{File, Place, is_in_packages};

/// `explore` runs a page many times, and must not read its maps as often.
static RECENT: Mutex<VecDeque<(u64, Loaded)>> = Mutex::new(VecDeque::new());
const RECENT_KEPT: usize = 32;

/// How far from a place its function's name is looked for, in tokens.
const NAME_REACH: usize = 5000;

type Loaded = Result<Arc<Map>, String>;

/// A line from 0, and a column from 0 in UTF-16 code units.
type Point = (u32, u32);

struct Source {
    address: String,
    is_ignored: bool,
    file: OnceLock<Arc<File>>,
}

struct Map {
    decoded: SourceMap<'static>,
    /// In the order of the script.
    tokens: Vec<Token>,
    sources: Vec<Source>,
}

fn point_of(token: &Token) -> Point {
    (token.get_dst_line(), token.get_dst_col())
}

/// A script that names a map.
pub(crate) struct MappedScript {
    text: Arc<str>,
    /// The line and the column of its file at which it begins, from 1.
    start: (u32, u32),
    line_starts: OnceLock<Vec<usize>>,
    url: Url,
    /// What the comment says, as a range of the text.
    reference: Range<usize>,
    access: Arc<Access>,
    map: OnceLock<Loaded>,
}

/// <https://tc39.es/ecma426/#sec-JavaScriptExtractSourceMapURL>
pub(crate) fn find_reference(text: &str) -> Option<Range<usize>> {
    let comments = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let mut comments =
        comments.take_while(|line| line.starts_with("//") || line.contains("//# source"));
    let address = comments.find_map(|line| {
        let after = |mark| line.rsplit_once(mark).map(|parts| parts.1);
        after("//# sourceMappingURL=").or_else(|| after("//@ sourceMappingURL="))
    })?;
    let start = address.as_ptr().addr() - text.as_ptr().addr();
    let is_address = !address.is_empty() && !address.contains([' ', '"', '\'', '`']);
    is_address.then(|| start..start + address.len())
}

impl MappedScript {
    pub(crate) fn new(
        (url, text): (Url, Arc<str>),
        start: (u32, u32),
        reference: Range<usize>,
        access: Arc<Access>,
    ) -> Self {
        Self {
            text,
            start,
            url,
            reference,
            access,
            line_starts: OnceLock::new(),
            map: OnceLock::new(),
        }
    }

    pub(crate) fn start(&self) -> (u32, u32) {
        self.start
    }

    /// Why its places are not the author's.
    pub(crate) fn failure(&self) -> Option<&str> {
        self.loaded().as_ref().err().map(String::as_str)
    }

    fn loaded(&self) -> &Loaded {
        self.map.get_or_init(|| {
            let key = FxBuildHasher.hash_one((&self.access.page, &self.url, &self.text));
            let known = lock(&RECENT).iter().find(|it| it.0 == key).map(|it| it.1.clone());
            known.unwrap_or_else(|| {
                let loaded = self.load().map(Arc::new).map_err(|cause| cause.to_string());
                let mut recent = lock(&RECENT);
                recent.push_front((key, loaded.clone()));
                recent.truncate(RECENT_KEPT);
                loaded
            })
        })
    }

    fn load(&self) -> io::Result<Map> {
        let url = self.url.join(&self.text[self.reference.clone()]).map_err(io::Error::other)?;
        let text = self.read(&url)?;
        let decoded = SourceMap::from_json_string(text.trim_start_matches(")]}'"))
            .map_err(|error| io::Error::other(format!("it is no source map ({error})")))?
            .into_owned();
        let base = if url.cannot_be_a_base() { &self.url } else { &url };
        let root = decoded.get_source_root().filter(|root| !root.is_empty());
        let root = root.map_or(String::new(), |root| format!("{}/", root.trim_end_matches('/')));
        let ignored = decoded.get_x_google_ignore_list().unwrap_or_default();
        let source = |(index, name): (u32, &str)| {
            let address = base.join(&format!("{root}{name}")).map_or(name.into(), String::from);
            let is_ignored =
                ignored.contains(&index) || is_in_packages(&address, &self.access.page);
            Source { address, is_ignored, file: OnceLock::new() }
        };
        let sources = (0..).zip(decoded.get_sources()).map(source).collect();
        let mut tokens: Vec<_> = decoded.get_tokens().collect();
        tokens.sort_by_key(point_of);
        Ok(Map { decoded, tokens, sources })
    }

    /// A comment in a script must not send jsloop to another server, or out of the root.
    fn read(&self, url: &Url) -> io::Result<String> {
        if let Some(path) = url
            .to_file_path()
            .ok()
            .filter(|_| url.scheme() == "file" && self.access.trusts_script())
        {
            return Ok(decode(&read_source(std::fs::File::open(path)?)?, Some(UTF_8))?.0);
        }
        let own = Origin::of(&self.url);
        let mut request = Request::get(url.clone(), Mode::Embed);
        request.options.credentials = Credentials::Omit;
        request.options.guard =
            Guard::new(move |url, _| match url.scheme() == "data" || Origin::of(url) == own {
                true => Ok(()),
                false => Err(io::Error::other("it is of another origin than its script")),
            });
        self.access.perform(request)?.successful()?.text(UTF_8)
    }

    fn line(&self, index: u32) -> Option<(usize, &str)> {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|it| it.0 + 1)).collect()
        });
        let start = *starts.get(index as usize)?;
        let end = starts.get(index as usize + 1).copied().unwrap_or(self.text.len());
        Some((start, &self.text[start..end]))
    }

    /// `None` if the place is not in this script.
    fn point_at(&self, place: &Place) -> Option<Point> {
        let line = place.line.checked_sub(self.start.0)?;
        let column = place.column.checked_sub(if line == 0 { self.start.1 } else { 1 })?;
        let before = self.line(line)?.1.chars().take(column as usize);
        Some((line, before.map(|it| it.len_utf16() as u32).sum()))
    }

    /// The offset in the text of each point, which must come in order.
    fn offsets(&self, points: impl Iterator<Item = Point>) -> impl Iterator<Item = usize> {
        let mut last: (Point, usize) = ((0, 0), 0);
        points.map(move |(line, column)| {
            if line != last.0.0 {
                last = ((line, 0), self.line(line).map_or(self.text.len(), |it| it.0));
            }
            for character in self.text[last.1..].chars().take_while(|it| *it != '\n') {
                if last.0.1 >= column {
                    break;
                }
                last = (
                    (line, last.0.1 + character.len_utf16() as u32),
                    last.1 + character.len_utf8(),
                );
            }
            last.1
        })
    }

    /// The map, and the index of the token that the place is in.
    fn token_at(&self, place: &Place) -> Option<(&Map, usize)> {
        let (point, map) = (self.point_at(place)?, self.loaded().as_deref().ok()?);
        let index = map.tokens.partition_point(|token| point_of(token) <= point).checked_sub(1)?;
        (map.tokens[index].get_dst_line() == point.0).then_some((map, index))
    }

    /// `None` where the map says nothing, as for a bundler's own code.
    pub(crate) fn written_place(&self, place: &Place) -> Option<Place> {
        let (map, index) = self.token_at(place)?;
        let (token, id) = (map.tokens[index], map.tokens[index].get_source_id()?);
        let source = map.sources.get(id as usize)?;
        let file = source.file.get_or_init(|| {
            let from_disk = || {
                self.read(&Url::parse(&source.address).ok().filter(|_| !source.is_ignored)?).ok()
            };
            let text = map.decoded.get_source_content(id).map(Into::into).or_else(from_disk);
            let mut file =
                File::new(&source.address, text.unwrap_or_default().into(), &self.access.page);
            file.is_library = source.is_ignored;
            Arc::new(file)
        });
        let [line, column] =
            [token.get_src_line(), token.get_src_col()].map(|it| it.saturating_add(1));
        Some(Place { file: file.clone(), line, column })
    }

    /// What a minifier has shortened to `name`. That function is declared at this place or before it.
    pub(crate) fn written_name(&self, place: &Place, name: &str) -> Option<String> {
        let (map, index) = self.token_at(place)?;
        let near = &map.tokens[index.saturating_sub(NAME_REACH)..=index];
        let offsets: Vec<_> = self.offsets(near.iter().map(point_of)).collect();
        let declares = |offset: usize| {
            let (before, after) = self.text.split_at(offset);
            let after = after.strip_prefix(name).map(str::trim_start).unwrap_or_default();
            let is_named =
                before.trim_end_matches([' ', '*']).ends_with("function") && after.starts_with('(');
            is_named || after.strip_prefix('=').is_some_and(begins_a_function)
        };
        let (token, _) = near.iter().zip(offsets).rfind(|(_, offset)| declares(*offset))?;
        map.decoded.get_name(token.get_name_id()?).map(Into::into)
    }

    /// The parts of the text that come from ignored sources, in order.
    pub(crate) fn library_parts(&self) -> Vec<Range<usize>> {
        let Ok(map) = self.loaded() else { return Vec::new() };
        let is_ignored = |token: &Token| {
            token
                .get_source_id()
                .and_then(|id| map.sources.get(id as usize))
                .is_none_or(|it| it.is_ignored)
        };
        let runs = map.tokens.chunk_by(|a, b| is_ignored(a) == is_ignored(b)).map(|run| &run[0]);
        let borders = runs.skip_while(|token| !is_ignored(token)).map(point_of);
        let borders: Vec<_> = self.offsets(borders).chain([self.text.len()]).collect();
        borders.chunks_exact(2).map(|pair| pair[0]..pair[1]).collect()
    }
}

fn begins_a_function(code: &str) -> bool {
    let code = code.trim_start();
    let after_word =
        code.trim_start_matches(|it: char| it.is_alphanumeric() || matches!(it, '$' | '_'));
    ["(", "async", "function"].iter().any(|it| code.starts_with(it))
        || after_word.trim_start().starts_with("=>")
}

#[cfg(test)]
mod tests {
    use super::find_reference;

    #[test]
    fn only_a_comment_at_the_end_names_a_map() {
        for (text, expected) in [
            ("a()\n//# sourceMappingURL=a.map\n", Some("a.map")),
            ("a();//# sourceMappingURL=a.map\r\n//# sourceURL=b\r\n\r\n", Some("a.map")),
            ("//# sourceMappingURL=a.map\na()", None),
            ("a('//# sourceMappingURL=a.map')", None),
            ("//# sourceMappingURL=", None),
        ] {
            assert_eq!(find_reference(text).map(|range| &text[range]), expected, "{text}");
        }
    }
}
