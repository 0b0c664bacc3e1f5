//! <https://w3c.github.io/hr-time/#the-performance-interface>

use crate::clock::milliseconds;
use crate::webidl::{Interface, getter, method};

pub(crate) static PERFORMANCE: Interface = Interface::new(
    "Performance",
    &[&[
        method("now", 0, |c| c.ret(milliseconds(c.host.clock.read()))),
        getter("timeOrigin", |c| c.ret(c.host.clock.time_origin)),
    ]],
);
