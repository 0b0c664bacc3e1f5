//! Feeds html5ever or xml5ever, a piece at a time so that it can be stopped.

use html5ever::TokenizerResult;
use html5ever::driver::Parser;
use html5ever::tokenizer::BufferQueue;
use xml5ever::driver::XmlParser;

use super::sink::Sink;
use crate::NodeId;

/// In bytes.
const LONGEST_PIECE: usize = 8192;

pub(super) enum Tokenizer {
    Html(Box<Parser<Sink>>),
    Xml(Box<XmlParser<Sink>>),
}

impl Tokenizer {
    pub(super) fn sink(&self) -> &Sink {
        match self {
            Self::Html(parser) => &parser.tokenizer.sink.sink,
            Self::Xml(parser) => &parser.tokenizer.sink.sink,
        }
    }

    /// Takes from the front of the input: a tag at most, if `by_tag`. `None` if nothing is left.
    pub(super) fn feed_piece(
        &self,
        input: &BufferQueue,
        by_tag: bool,
    ) -> Option<TokenizerResult<NodeId>> {
        let mut rest = input.pop_front().filter(|_| !self.sink().is_too_deep.get())?;
        let first_end = by_tag.then(|| rest.find('>')).flatten();
        let reach = first_end.unwrap_or(rest.floor_char_boundary(LONGEST_PIECE));
        let tag = rest[..reach]
            .match_indices('<')
            .map(|it| it.0)
            .find(|&at| is_tag(&rest[at + 1..], "script") || is_tag(&rest[at + 1..], "iframe"));
        // Any `>` may end a tag: the last piece may have stopped at one within an attribute.
        let start = if by_tag { Some(0) } else { tag };
        let end = start.and_then(|at| Some(at + rest[at..].find('>')? + 1));
        let closes_script = tag
            .zip(end)
            .and_then(|(at, end)| rest.get(at + 1..end))
            .filter(|it| is_tag(it, "script"))
            .is_some_and(|it| it.starts_with('/') || it.ends_with("/>"));
        let length = end.unwrap_or(reach) as u32;
        let piece = BufferQueue::default();
        piece.push_back(rest.subtendril(0, length));
        rest.pop_front(length);
        input.push_front(rest);
        let result = match self {
            Self::Html(parser) => parser.tokenizer.feed(&piece),
            Self::Xml(parser) => parser.tokenizer.feed(&piece),
        };
        put_back([&piece], input);
        // html5ever pauses only for HTML's scripts.
        let is_unnoticed =
            closes_script && matches!((self, &result), (Self::Html(_), TokenizerResult::Done));
        Some(
            self.sink()
                .open_svg_scripts
                .borrow_mut()
                .pop_if(|_| is_unnoticed)
                .map_or(result, TokenizerResult::Script),
        )
    }

    pub(super) fn end(&self) {
        match self {
            Self::Html(parser) => parser.tokenizer.end(),
            Self::Xml(parser) => parser.tokenizer.end(),
        }
    }

    pub(super) fn parse_whole(&self, markup: &str) {
        let input = queue_of(markup);
        while self.feed_piece(&input, false).is_some() {}
        self.end();
    }
}

/// Takes what follows a `<`.
fn is_tag(text: &str, wanted: &str) -> bool {
    text.trim_start_matches('/').split_at_checked(wanted.len()).is_some_and(|(name, rest)| {
        name.eq_ignore_ascii_case(wanted)
            && rest
                .chars()
                .next()
                .is_none_or(|it| matches!(it, '/' | '>') || it.is_ascii_whitespace())
    })
}

pub(super) fn script_of(result: TokenizerResult<NodeId>) -> Option<NodeId> {
    if let TokenizerResult::Script(script) = result { Some(script) } else { None }
}

pub(super) fn queue_of(markup: &str) -> BufferQueue {
    let queue = BufferQueue::default();
    queue.push_back(markup.into());
    queue
}

/// Puts what is left in these queues, in this order, at the front of the input.
pub(super) fn put_back<'a>(queues: impl IntoIterator<Item = &'a BufferQueue>, input: &BufferQueue) {
    let pieces: Vec<_> =
        queues.into_iter().flat_map(|it| std::iter::from_fn(|| it.pop_front())).collect();
    pieces.into_iter().rev().for_each(|piece| input.push_front(piece));
}
