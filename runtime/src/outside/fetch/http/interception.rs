//! An exchange of a page that has a driver, which may change it, answer it or fail it.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::oneshot;

use super::exchange::Exchange;
use super::{Fetch, refuse};
use crate::outside::fetch::Fetched;
use crate::outside::fetch::logins::Authorization;
use crate::outside::fetch::response::Response;
use crate::outside::fetch::tap::{Head, Outgoing, Tap, Verdict, tell_of_whole};

/// Chromium's words, which tests look for.
const OFFLINE: &str = "net::ERR_INTERNET_DISCONNECTED";

fn outgoing(Exchange { method, url, headers, body, .. }: Exchange) -> Outgoing {
    Outgoing { method, url, headers, body }
}

/// Its body may be another than its headers were made for.
fn exchange_for(Outgoing { method, url, mut headers, body }: Outgoing) -> Exchange {
    let expects_body = matches!(&*method, "POST" | "PUT");
    let length = body.as_ref().map(Vec::len).or(expects_body.then_some(0));
    headers.retain(|header| !matches!(&*header.0, "content-length" | "host"));
    headers.extend(length.map(|length| ("content-length".into(), length.to_string())));
    Exchange { body, ..Exchange::new(&method, &url, headers) }
}

impl Fetch<'_> {
    pub(super) async fn send_through(
        &self,
        tap: &Arc<dyn Tap>,
        exchange: Exchange,
        deadline: Option<Instant>,
    ) -> Fetched {
        let ((decide, verdict), url) = (oneshot::channel(), exchange.url.clone());
        tap.will_send(outgoing(exchange), Box::new(|verdict| drop(decide.send(verdict))));
        let response = match verdict.await {
            Ok(Verdict::Send(request)) => self.perform(exchange_for(request), deadline).await?,
            Ok(Verdict::Answer(Head { status, status_text, headers }, body)) => {
                Response { status, status_text, headers, ..Response::ok(&url, "", body) }
            }
            Ok(Verdict::Fail(reason)) => return refuse(&reason),
            Err(_) => return refuse("the page's driver has gone"),
        };
        tap.has_head(Head::of(&response));
        Ok(response)
    }

    pub(super) async fn perform(
        &self,
        mut exchange: Exchange,
        deadline: Option<Instant>,
    ) -> Fetched {
        let persona = self.access.persona().unwrap_or_default();
        if persona.is_offline {
            return refuse(OFFLINE);
        }
        exchange.trusts_any_certificate = persona.trusts_any_certificate;
        exchange.perform(deadline).await
    }

    /// The driver sees it as a request of its own.
    pub(super) async fn send_preflight(&self, exchange: Exchange) -> Fetched {
        let Some(controller) = &self.access.controller else { return self.send(exchange).await };
        let tap = controller.tap(self.request.seat, "Preflight", outgoing(exchange.clone()));
        let mut fetched = self.send_through(&tap, exchange, None).await;
        tell_of_whole(&tap, &mut fetched);
        fetched
    }

    /// `None` unless the driver has one for that realm.
    pub(super) async fn ask_for_login(&self, realm: &str) -> Option<Authorization> {
        let (answer, login) = oneshot::channel();
        self.visit.tap.as_ref()?.is_challenged(realm, Box::new(|login| drop(answer.send(login))));
        let [user, password] = login.await.ok()??;
        Some(Authorization::basic(format!("{user}:{password}").as_bytes()))
    }
}
