//! A page's cookies and logins. They outlast a reload, are shared with workers, and end with the run.

use std::sync::{Arc, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};

use super::access::Access;
use super::cookies::{Date, Jar, SetCookie};
use super::logins::{Login, Logins};
use super::tap::Tap;
use crate::outside::lock;

pub(crate) type SharedWallet = Arc<Mutex<Wallet>>;

/// Cheap to copy.
#[derive(Clone)]
pub(crate) struct Wallet {
    /// The page's date, when it last fetched or used a cookie.
    pub(super) now: Date,
    pub(super) jar: Arc<Jar>,
    pub(super) logins: Arc<Logins>,
}

/// What a response leaves behind.
#[derive(Clone, Debug)]
pub(crate) enum Gain {
    Cookie(SetCookie),
    Login(Login),
}

pub(super) fn date_of(time: SystemTime) -> Date {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_millis() as Date,
        Err(before) => -(before.duration().as_millis() as Date),
    }
}

impl Wallet {
    pub(crate) fn shared(now: SystemTime, gains: &[Gain]) -> SharedWallet {
        let mut wallet = Self { now: date_of(now), jar: Arc::default(), logins: Arc::default() };
        gains.iter().for_each(|gain| wallet.add(gain.clone()));
        Arc::new(Mutex::new(wallet))
    }

    pub(super) fn add(&mut self, gain: Gain) {
        match gain {
            Gain::Cookie(cookie) => Arc::make_mut(&mut self.jar).store(cookie, self.now),
            Gain::Login(login) => Arc::make_mut(&mut self.logins).store(login),
        }
    }
}

/// One request's copy of the wallet, so that what it sends does not depend on how threads race.
/// What it has gained goes into the page's wallet when it is dropped.
pub(super) struct Visit {
    pub(super) wallet: Wallet,
    gains: Vec<Gain>,
    home: SharedWallet,
    pub(super) tap: Option<Arc<dyn Tap>>,
}

impl Visit {
    pub(super) fn new(home: &SharedWallet, tap: Option<Arc<dyn Tap>>) -> Self {
        Self { wallet: lock(home).clone(), gains: Vec::new(), home: home.clone(), tap }
    }

    pub(super) fn gain(&mut self, gain: Gain) {
        self.wallet.add(gain.clone());
        self.gains.push(gain);
    }

    pub(super) fn take_gains(&mut self) -> Vec<Gain> {
        std::mem::take(&mut self.gains)
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut home = lock(&self.home);
        self.gains.drain(..).for_each(|gain| home.add(gain));
    }
}

impl Access {
    /// Cookies expire by the page's clock.
    pub(crate) fn set_date(&self, date: SystemTime) {
        lock(&self.profile.wallet).now = date_of(date);
    }
}
