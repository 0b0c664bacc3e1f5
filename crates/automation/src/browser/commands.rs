//! The domains `Browser` and `Target`, and where every other command goes.

use jsloop::Viewport;
use jsloop::control::USER_AGENT;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::Browser;
use super::contexts::{Context, NO_CONTEXT};
use super::sessions::{Filter, Subject};
use super::targets::{CRASHED, Target};
use crate::orders::{Order, SessionKey};
use crate::protocol::{Failure, Outcome, Params, done, new_id};
use crate::transport::PRODUCT;

const NO_TARGET: &str = "No target with given id found";

#[derive(Deserialize)]
struct Bounds {
    width: Option<u32>,
    height: Option<u32>,
}

fn bounds_of(target: &Target) -> Value {
    let (width, height) = target.window.1;
    json!({ "left": 0, "top": 0, "width": width, "height": height, "windowState": "normal" })
}

impl Browser {
    pub(super) fn obey(&mut self, session: SessionKey, id: i64, method: String, message: String) {
        let subject = self.sessions[&session].subject.clone();
        let outcome = match (method.split('.').next(), &subject) {
            (Some("Browser" | "Target"), _) if !method.ends_with("Permissions") => {
                Params::of(&message)
                    .and_then(|params| self.run_own((session, id), &method, &params))
            }
            (_, Subject::Page(_)) | (Some("Browser" | "Storage"), Subject::Browser) => {
                self.pass_on(session, id, method, message).map(|()| None)
            }
            // Only a page ever waits.
            _ if method == "Runtime.runIfWaitingForDebugger" => done().map(Some),
            _ => Err(Failure::unknown_method(&method)),
        };
        outcome.transpose().into_iter().for_each(|outcome| self.answer(session, id, outcome));
    }

    fn pass_on(
        &mut self,
        session: SessionKey,
        id: i64,
        method: String,
        message: String,
    ) -> Result<(), Failure> {
        let context =
            match self.sessions[&session].subject.page().map(|page| self.targets.get(page)) {
                None => self.context_named_in(&Params::of(&message)?)?,
                Some(Some(target)) if !target.has_crashed => target.context.clone(),
                Some(_) => return Err(CRASHED.into()),
            };
        if self.sessions[&session].passed_on.contains_key(&id) {
            return Err(Failure::invalid_request("Duplicate `id` in protocol request"));
        }
        self.order(&context, Order::Command { session, id, method, message })?;
        self.sessions.entry(session).and_modify(|it| _ = it.passed_on.insert(id, context));
        Ok(())
    }

    fn context_named_in(&self, params: &Params) -> Result<String, Failure> {
        let id = params.text("browserContextId")?.unwrap_or_else(|| self.default_context());
        self.contexts.get(&id).filter(|context| !context.is_disposed).ok_or(NO_CONTEXT)?;
        Ok(id)
    }

    /// With none named, it is the session's own.
    fn subject_named_in(&self, session: SessionKey, params: &Params) -> Result<Subject, Failure> {
        let Some(id) = params.text("targetId")? else {
            return Ok(self.sessions[&session].subject.clone());
        };
        Ok(self.subjects().into_iter().find(|it| self.id_of(it) == Some(&id)).ok_or(NO_TARGET)?)
    }

    fn page_named_in(&self, session: SessionKey, params: &Params) -> Result<String, Failure> {
        let subject = self.subject_named_in(session, params)?;
        Ok(subject.page().filter(|page| self.targets.contains_key(*page)).ok_or(NO_TARGET)?.into())
    }

    fn page_in_window(&self, params: &Params) -> Result<String, Failure> {
        let window = params.get::<u64>("windowId")?;
        Ok(self
            .targets
            .iter()
            .find(|it| it.1.window.0 == window)
            .ok_or("Browser window not found")?
            .0
            .clone())
    }

    /// `None` if the answer is to come later.
    fn run_own(
        &mut self,
        (session, id): (SessionKey, i64),
        method: &str,
        params: &Params,
    ) -> Result<Option<Value>, Failure> {
        if method == "Target.disposeBrowserContext" {
            let context = self.context_named_in(params)?;
            if context == self.default_context() {
                return Err("The default browser context cannot be disposed of".into());
            }
            self.dispose(&context, Some((session, id)));
            return Ok(None);
        }
        match method.starts_with("Browser.") {
            true => self.run_for_browser(session, method, params).map(Some),
            false => self.run_for_targets(session, method, params).map(Some),
        }
    }

    fn run_for_browser(&mut self, session: SessionKey, method: &str, params: &Params) -> Outcome {
        match method {
            "Browser.close" => self.is_closing = true,
            "Browser.getVersion" => {
                return Ok(json!({
                    "protocolVersion": "1.3", "product": PRODUCT, "revision": "", "userAgent": USER_AGENT, "jsVersion": "",
                }));
            }
            "Browser.getWindowForTarget" => {
                let target = &self.targets[&self.page_named_in(session, params)?];
                return Ok(json!({ "windowId": target.window.0, "bounds": bounds_of(target) }));
            }
            "Browser.getWindowBounds" => {
                return Ok(
                    json!({ "bounds": bounds_of(&self.targets[&self.page_in_window(params)?]) }),
                );
            }
            "Browser.setWindowBounds" => {
                let (target, Bounds { width, height }) =
                    (self.page_in_window(params)?, params.get("bounds")?);
                let size = &mut self.targets[&target].window.1;
                let side =
                    |new: Option<u32>, old| new.unwrap_or(old).clamp(1, Viewport::LARGEST_SIDE);
                *size = (side(width, size.0), side(height, size.1));
                let order = Order::Resize { target: target.clone(), size: *size };
                self.order_for_page(&target, order);
            }
            "Browser.setDownloadBehavior" => {}
            _ => return Err(Failure::unknown_method(method)),
        }
        done()
    }

    fn run_for_targets(&mut self, session: SessionKey, method: &str, params: &Params) -> Outcome {
        match method {
            "Target.activateTarget" => self.page_named_in(session, params).and(done()),
            "Target.attachToBrowserTarget" => {
                Ok(json!({ "sessionId": self.attach(session, Subject::Browser, false) }))
            }
            "Target.attachToTarget" => {
                require_flat(params)?;
                let subject = self.subject_named_in(session, params)?;
                Ok(json!({ "sessionId": self.attach(session, subject, false) }))
            }
            "Target.closeTarget" => {
                self.close_page(&self.page_named_in(session, params)?);
                Ok(json!({ "success": true }))
            }
            "Target.createBrowserContext" => {
                if params.text("proxyServer")?.is_some() {
                    return Err(Failure::lack("a proxy for one context"));
                }
                let (id, owner) = (new_id(), params.flag("disposeOnDetach")?.then_some(session));
                self.contexts.insert(id.clone(), Context::owned_by(owner));
                self.wake(&id)?;
                Ok(json!({ "browserContextId": id }))
            }
            "Target.createTarget" => {
                let url = params.text("url")?.unwrap_or("about:blank".into());
                Url::parse(&url).map_err(|problem| Failure::invalid_parameter("url", problem))?;
                Ok(
                    json!({ "targetId": self.open_page(&self.context_named_in(params)?, url, false)? }),
                )
            }
            "Target.detachFromTarget" => {
                let name = params.get::<String>("sessionId")?;
                let own = self
                    .session_named(session, Some(&name))
                    .filter(|it| self.sessions[it].parent == Some(session));
                self.detach(own.ok_or("No session with given id")?);
                done()
            }
            "Target.getBrowserContexts" => {
                let others =
                    self.contexts.iter().skip(1).filter(|it| !it.1.is_disposed).map(|it| it.0);
                Ok(
                    json!({ "browserContextIds": Vec::from_iter(others), "defaultBrowserContextId": self.default_context() }),
                )
            }
            "Target.getTargetInfo" => {
                Ok(json!({ "targetInfo": self.info(&self.subject_named_in(session, params)?) }))
            }
            "Target.getTargets" => {
                Ok(json!({ "targetInfos": self.infos(&params.or_default("filter")?) }))
            }
            "Target.setAutoAttach" => self.set_auto_attach(session, params),
            "Target.setDiscoverTargets" => {
                let filter = params
                    .get::<bool>("discover")?
                    .then(|| params.or_default::<Filter>("filter"))
                    .transpose()?;
                for info in filter.iter().flat_map(|filter| self.infos(filter)) {
                    self.emit(session, "Target.targetCreated", json!({ "targetInfo": info }));
                }
                self.sessions.entry(session).and_modify(|it| it.discovers = filter);
                done()
            }
            _ => Err(Failure::unknown_method(method)),
        }
    }

    fn infos(&self, filter: &Filter) -> Vec<Value> {
        self.subjects()
            .iter()
            .filter(|it| filter.admits(it))
            .filter_map(|it| self.info(it))
            .collect()
    }

    /// A page's iframes and workers are no targets of their own.
    fn set_auto_attach(&mut self, session: SessionKey, params: &Params) -> Outcome {
        let mut wish = None;
        if params.get("autoAttach")? {
            require_flat(params)?;
            wish = Some((params.or_default("filter")?, params.flag("waitForDebuggerOnStart")?));
        }
        self.sessions.entry(session).and_modify(|it| it.attaches = wish);
        let related = match &self.sessions[&session].subject {
            Subject::Browser => self.subjects().split_off(1),
            Subject::Tab(page) => vec![Subject::Page(page.clone())],
            Subject::Page(_) => Vec::new(),
        };
        related.into_iter().for_each(|subject| self.attach_if_wanted(session, subject, false));
        done()
    }
}

fn require_flat(params: &Params) -> Result<(), Failure> {
    params.flag("flatten")?.then_some(()).ok_or_else(|| Failure::lack("sessions without `flatten`"))
}
