//! The window's panel and its dialogs are themselves pages, each with a thread and a loop of its own.
//! So they stay alive while the user's page is paused, busy or waiting for an answer.

use std::thread;

use jsloop::{Clock, Inbox, Level, Options, Page, Screen, Source};

use crate::terminal::notice;

pub struct OwnPage {
    /// For messages, such as "the inspector".
    pub name: &'static str,
    pub markup: &'static str,
    pub options: Options,
}

impl OwnPage {
    /// It runs until its inbox gets `Input::Close`. `equip` gives it its functions.
    pub fn start(
        self,
        screen: impl Screen + Send + 'static,
        inbox: Inbox,
        equip: impl FnOnce(&mut Page) + Send + 'static,
    ) {
        let Self { name, markup, mut options } = self;
        (options.clock, options.offline) = (Clock::Real, true);
        let run = move || {
            let output = move |_: Level, text: &str| notice(&format!("{name}: {text}"));
            let source = Source::from_markup("jsloop.html", markup.as_bytes())?;
            let mut page = Page::on_screen(source, options, output, screen, inbox)?;
            equip(&mut page);
            page.run();
            Ok(())
        };
        let fail =
            move |cause: &dyn std::error::Error| notice(&format!("cannot open {name}: {cause}"));
        let body = move || run().unwrap_or_else(|error: jsloop::Error| fail(&error));
        if let Err(error) = thread::Builder::new().stack_size(jsloop::STACK_SIZE).spawn(body) {
            fail(&error);
        }
    }
}
