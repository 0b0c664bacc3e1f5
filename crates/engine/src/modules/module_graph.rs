//! Which modules import which, and what Boa would make of a cycle among them that awaits.
//!
//! Boa has each module of a cycle wait for as many imports as the cycle's first module does. Where
//! that is wrong, modules run early or never, and nothing outside Boa can run one alone.

use boa_engine::Module;
use boa_gc::{Finalize, GcRefCell, Trace};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::objects::debug_form_until;

/// Of one realm's modules.
#[derive(Default, Trace, Finalize)]
pub(crate) struct Graph {
    /// Each module's, in the order written.
    imports: GcRefCell<FxHashMap<Module, Vec<Module>>>,
    awaiting: GcRefCell<FxHashSet<Module>>,
}

#[derive(PartialEq)]
pub(crate) enum Status {
    Linked,
    EvaluatingAsync,
    Other,
}

pub(crate) fn status(module: &Module) -> Status {
    let form = debug_form_until(
        module,
        &["Linked", "EvaluatingAsync", "Evaluating", "Evaluated", "Synthetic"],
    );
    match form {
        _ if form.ends_with("Linked") => Status::Linked,
        _ if form.ends_with("EvaluatingAsync") => Status::EvaluatingAsync,
        _ => Status::Other,
    }
}

/// A module as a trial run of the standard's algorithm finds it.
struct Visit {
    module: Module,
    /// The first module of its cycle to be visited.
    cycle_root: usize,
    pending_imports: usize,
    /// It is false until the module's imports have been visited.
    is_async: bool,
}

impl Graph {
    pub(crate) fn add_import(&self, importer: &Module, imported: &Module) {
        self.imports.borrow_mut().entry(importer.clone()).or_default().push(imported.clone());
    }

    pub(crate) fn note_awaiting(&self, module: &Module) {
        self.awaiting.borrow_mut().insert(module.clone());
    }

    pub(crate) fn imports_of(&self, module: &Module) -> Vec<Module> {
        self.imports.borrow().get(module).cloned().unwrap_or_default()
    }

    /// All that it imports, at any distance. It is among them if it is in a cycle.
    pub(crate) fn below(&self, module: &Module) -> FxHashSet<Module> {
        let (mut found, mut next) = (FxHashSet::default(), self.imports_of(module));
        while let Some(module) = next.pop() {
            if found.insert(module.clone()) {
                next.extend(self.imports_of(&module));
            }
        }
        found
    }

    pub(crate) fn awaits(&self, module: &Module) -> bool {
        self.awaiting.borrow().contains(module)
    }

    pub(crate) fn imports_await(&self, module: &Module) -> bool {
        let awaiting = self.awaiting.borrow();
        !awaiting.is_empty() && !awaiting.is_disjoint(&self.below(module))
    }

    /// A module for which Boa would count wrongly, if it were to evaluate `module` now.
    pub(crate) fn miscounted(&self, module: &Module) -> Option<Module> {
        if !self.imports_await(module) || !self.below(module).contains(module) {
            return None;
        }
        let mut visits = Vec::new();
        self.visit(module, &mut visits);
        let is_wrong = |it: &&Visit| {
            it.pending_imports > 0 && it.pending_imports != visits[it.cycle_root].pending_imports
        };
        visits.iter().find(is_wrong).map(|it| it.module.clone())
    }

    /// <https://tc39.es/ecma262/#sec-innermoduleevaluation>
    fn visit(&self, module: &Module, visits: &mut Vec<Visit>) -> usize {
        if let Some(known) = visits.iter().position(|it| it.module == *module) {
            return known;
        }
        let (index, status, below) = (visits.len(), status(module), self.below(module));
        let shares_a_cycle =
            |it: &Visit| below.contains(&it.module) && self.below(&it.module).contains(module);
        let cycle_root = visits.iter().position(shares_a_cycle).unwrap_or(index);
        let is_async = status == Status::EvaluatingAsync;
        visits.push(Visit { module: module.clone(), cycle_root, pending_imports: 0, is_async });
        if status == Status::Linked {
            for import in self.imports_of(module) {
                let import = self.visit(&import, visits);
                let other_root = Some(visits[import].cycle_root).filter(|&it| it != cycle_root);
                visits[index].pending_imports +=
                    usize::from(visits[other_root.unwrap_or(import)].is_async);
            }
            visits[index].is_async = visits[index].pending_imports > 0 || self.awaits(module);
        }
        index
    }
}
