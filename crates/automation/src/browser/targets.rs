//! The list of pages, and what clients are told of changes to it.

use serde_json::{Value, json};

use super::Browser;
use super::sessions::Subject;
use crate::orders::{Order, SessionKey};
use crate::protocol::{new_id, without_nulls};

/// In Chromium's words.
pub(super) const CRASHED: &str = "Target crashed";

pub(super) struct Target {
    pub(super) context: String,
    tab: String,
    /// It is empty until a popup has its document.
    url: String,
    title: String,
    opener: Option<String>,
    /// The number of its window, and the size of that.
    pub(super) window: (u64, (u32, u32)),
    pub(super) has_crashed: bool,
}

impl Target {
    pub(super) fn new(
        context: &str,
        url: String,
        opener: Option<String>,
        size: (u32, u32),
    ) -> Self {
        let window = (crate::transport::new_session_key() + 1, size);
        Self {
            context: context.into(),
            tab: new_id(),
            title: url.clone(),
            url,
            opener,
            window,
            has_crashed: false,
        }
    }
}

fn subjects_of(page: &str) -> [Subject; 2] {
    [Subject::Tab(page.into()), Subject::Page(page.into())]
}

impl Browser {
    pub(super) fn subjects(&self) -> Vec<Subject> {
        [Subject::Browser]
            .into_iter()
            .chain(self.targets.keys().flat_map(|page| subjects_of(page)))
            .collect()
    }

    pub(super) fn id_of<'a>(&'a self, subject: &'a Subject) -> Option<&'a str> {
        Some(match subject {
            Subject::Browser => &self.id,
            Subject::Tab(page) => &self.targets.get(page)?.tab,
            Subject::Page(page) => page,
        })
    }

    /// <https://chromedevtools.github.io/devtools-protocol/tot/Target/#type-TargetInfo>
    pub(super) fn info(&self, subject: &Subject) -> Option<Value> {
        let target =
            subject.page().map(|page| self.targets.get(page).ok_or(())).transpose().ok()?;
        let opener = target.and_then(|it| it.opener.as_ref()).filter(|_| subject.kind() == "page");
        Some(without_nulls(json!({
            "targetId": self.id_of(subject),
            "type": subject.kind(),
            "title": target.map_or("", |it| &it.title),
            "url": target.map_or("", |it| &it.url),
            "attached": self.sessions.values().any(|session| session.subject == *subject),
            "openerId": opener,
            "canAccessOpener": opener.is_some(),
            "browserContextId": target.map(|it| &it.context),
        })))
    }

    fn discoverers_of(&self, subject: &Subject) -> Vec<SessionKey> {
        self.sessions_where(|it| it.discovers.as_ref().is_some_and(|filter| filter.admits(subject)))
    }

    fn tell_discoverers(&self, page: &str, method: &str, params: impl Fn(&Subject) -> Value) {
        for subject in subjects_of(page) {
            self.discoverers_of(&subject)
                .into_iter()
                .for_each(|it| self.emit(it, method, params(&subject)));
        }
    }

    /// Returns its id.
    pub(super) fn open_page(
        &mut self,
        context: &str,
        url: String,
        is_first: bool,
    ) -> Result<String, String> {
        let target = new_id();
        self.order(context, Order::Open { target: target.clone(), url: url.clone(), is_first })?;
        self.add_target(target.clone(), Target::new(context, url, None, self.settings.window));
        Ok(target)
    }

    pub(super) fn add_target(&mut self, page: String, target: Target) {
        self.targets.insert(page.clone(), target);
        self.tell_discoverers(
            &page,
            "Target.targetCreated",
            |it| json!({ "targetInfo": self.info(it) }),
        );
        for session in self.sessions_where(|it| it.subject == Subject::Browser) {
            subjects_of(&page).into_iter().for_each(|it| self.attach_if_wanted(session, it, true));
        }
        self.order_for_page(&page, Order::Introduced { target: page.clone() });
    }

    pub(super) fn attach_if_wanted(&mut self, key: SessionKey, subject: Subject, is_new: bool) {
        let Some((filter, waits)) = self.sessions.get(&key).and_then(|it| it.attaches.as_ref())
        else {
            return;
        };
        let is_attached =
            self.sessions.values().any(|it| it.parent == Some(key) && it.subject == subject);
        if filter.admits(&subject) && !is_attached {
            self.attach(key, subject, *waits && is_new);
        }
    }

    pub(super) fn note_change(&mut self, page: &str, url: String, title: String) {
        if let Some(target) = self.targets.get_mut(page) {
            (target.title, target.url) = (if title.is_empty() { url.clone() } else { title }, url);
            self.tell_discoverers(
                page,
                "Target.targetInfoChanged",
                |it| json!({ "targetInfo": self.info(it) }),
            );
        }
    }

    pub(super) fn note_crash(&mut self, page: &str) {
        let Some(target) = self.targets.get_mut(page).filter(|it| !it.has_crashed) else { return };
        target.has_crashed = true;
        for session in self.sessions_where(|it| it.subject == Subject::Page(page.into())) {
            self.emit(session, "Inspector.targetCrashed", json!({}));
        }
        let params = |it: &Subject| json!({ "targetId": self.id_of(it), "status": "crashed", "errorCode": 3 });
        self.tell_discoverers(page, "Target.targetCrashed", params);
        self.fail_passed_on(CRASHED, |subject, _| subject.page() == Some(page));
    }

    pub(super) fn close_page(&mut self, page: &str) {
        match self.targets.get(page).is_some_and(|target| target.has_crashed) {
            true => self.remove_target(page),
            false => self.order_for_page(page, Order::Close { target: page.into() }),
        }
    }

    pub(super) fn remove_target(&mut self, page: &str) {
        if self.targets.contains_key(page) {
            self.sessions_where(|it| it.subject.page() == Some(page))
                .into_iter()
                .for_each(|it| self.detach(it));
            self.tell_discoverers(
                page,
                "Target.targetDestroyed",
                |it| json!({ "targetId": self.id_of(it) }),
            );
            self.targets.shift_remove(page);
        }
    }

    pub(super) fn pages_of(&self, context: &str) -> Vec<String> {
        self.targets
            .iter()
            .filter(|(_, it)| it.context == context)
            .map(|(id, _)| id.clone())
            .collect()
    }
}
