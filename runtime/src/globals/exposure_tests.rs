//! The names in each API's declaration and each global's list, which the compiler cannot check.

use std::collections::BTreeSet;

use super::{node, window, worker, worklet};
use crate::realm::api::{Api, Exposure};

const EXPOSURES: [&Exposure; 4] =
    [&window::EXPOSURE, &worker::EXPOSURE, &worklet::EXPOSURE, &node::EXPOSURE];

fn global_names(exposure: &Exposure) -> Vec<&'static str> {
    let apis = exposure.apis.iter().copied();
    let in_rust = apis.clone().flat_map(Api::all_interfaces).map(|interface| interface.name);
    let scripts = apis.flat_map(|api| api.scripts);
    in_rust.chain(scripts.flat_map(|script| script.globals.split_ascii_whitespace())).collect()
}

#[test]
fn what_a_global_withholds_is_something_that_its_apis_have() {
    for exposure in EXPOSURES {
        let names = global_names(exposure);
        for name in exposure.withheld {
            assert!(names.contains(name), "{} withholds {name}", exposure.interface.name);
        }
    }
}

#[test]
fn no_two_apis_of_a_global_claim_one_name() {
    for exposure in EXPOSURES {
        let mut seen = BTreeSet::new();
        for name in
            global_names(exposure).into_iter().filter(|name| !exposure.withheld.contains(name))
        {
            assert!(seen.insert(name), "{} has {name} twice", exposure.interface.name);
        }
    }
}

#[test]
fn each_partial_interface_extends_one_that_exists() {
    let partials =
        EXPOSURES.iter().flat_map(|exposure| exposure.all()).flat_map(|api| api.partials);
    for (name, _) in partials {
        let exists = EXPOSURES.iter().any(|exposure| exposure.interface_named(name).is_some());
        assert!(exists, "there is no {name} to extend");
    }
}
