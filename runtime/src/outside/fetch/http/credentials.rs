//! The cookies and the login that go with a request, and those that come of its response.
//!
//! <https://fetch.spec.whatwg.org/#http-network-or-cache-fetch>

use std::io;

use url::Url;

use super::{Distance, Fetch, refuse};
use crate::outside::fetch::cookies::{Party, Relation, SetCookie, parse_date};
use crate::outside::fetch::logins::{Authorization, Login, challenge};
use crate::outside::fetch::request::{Credentials, Destination, is_safe_method};
use crate::outside::fetch::wallet::Gain;
use crate::outside::fetch::{Fetched, headers};

impl Fetch<'_> {
    fn includes_credentials(&self) -> bool {
        match self.request.options.credentials {
            _ if self.access.is_node => false,
            Credentials::Omit => false,
            Credentials::SameOrigin => !self.is_cross_origin(),
            Credentials::Include => true,
        }
    }

    pub(super) fn take_login_from(&mut self, url: &Url) -> io::Result<()> {
        let Some(login) = Authorization::given_by(url) else { return Ok(()) };
        // Deviation: Chromium refuses this too.
        if !matches!(self.request.options.destination, Destination::None | Destination::Document) {
            return refuse("the URL of a page's resource may not hold a user or a password");
        }
        self.login = Some(login);
        Ok(())
    }

    /// A login is sent when the server asks for one, and from then on within that folder.
    pub(super) async fn send_with_credentials(&mut self) -> Fetched {
        let has_own = headers::get(&self.request.headers, "authorization").is_some();
        if !self.includes_credentials() || has_own {
            return self.send_with_cookies(None).await;
        }
        let url = self.request.url.clone();
        let known = self.visit.wallet.logins.for_folder(&url);
        // A URL that names another user is not to be answered for the last one.
        let known = known.filter(|known| self.login.as_ref().is_none_or(|login| login == known));
        let response = self.send_with_cookies(known.as_ref()).await?;
        let Some(realm) = challenge(&response).filter(|_| !self.needs_cors()) else {
            return Ok(response);
        };
        let offer = self.login.clone().or_else(|| self.visit.wallet.logins.for_realm(&url, &realm));
        let offer = match offer.filter(|offer| known.as_ref() != Some(offer)) {
            None => self.ask_for_login(&realm).await,
            offer => offer,
        };
        let Some(offer) = offer else { return Ok(response) };
        let response = self.send_with_cookies(Some(&offer)).await?;
        if response.status != 401 {
            self.visit.gain(Gain::Login(Login::new(&url, realm, offer)));
        }
        Ok(response)
    }

    fn relation(&self) -> Relation {
        let is_far = self.distance_to(&self.request.url) == Distance::CrossSite;
        match self.request.options.destination {
            Destination::Document if is_far && is_safe_method(&self.request.method) => {
                Relation::Visit
            }
            Destination::Document if is_far => Relation::Post,
            Destination::Document => Relation::SameSite,
            _ if is_far || self.access.partition.is_some() => Relation::CrossSite,
            _ => Relation::SameSite,
        }
    }

    async fn send_with_cookies(&mut self, login: Option<&Authorization>) -> Fetched {
        let mut exchange = self.exchange()?;
        if !self.includes_credentials() {
            return self.send(exchange).await;
        }
        let server = Party::server(&self.request.url, self.relation());
        let cookies = self.visit.wallet.jar.retrieve(&server, self.visit.wallet.now);
        exchange.headers.extend((!cookies.is_empty()).then(|| ("cookie".into(), cookies)));
        exchange.headers.extend(login.map(|login| ("authorization".into(), login.0.clone())));
        let response = self.send(exchange).await?;
        let date = response.header("date").as_deref().and_then(parse_date);
        for text in headers::values(&response.headers, "set-cookie") {
            if let Some(cookie) = SetCookie::parse(text, server.clone(), date) {
                self.visit.gain(Gain::Cookie(cookie));
            }
        }
        Ok(response)
    }
}
