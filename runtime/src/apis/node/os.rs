//! The host's function for `os`: what the machine says of itself.

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::outside::portable::Portable;
use crate::realm::webidl::{Member, method};

fn text(text: Option<String>) -> Portable {
    text.as_deref().map_or(Portable::Undefined, Portable::from)
}

fn fact(name: &str) -> Portable {
    let number = |count: u64| Portable::Number(count as f64);
    let memory = || {
        System::new_with_specifics(
            RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
        )
    };
    match name {
        "availableParallelism" => {
            number(std::thread::available_parallelism().map_or(1, usize::from) as u64)
        }
        "cpus" => {
            let system = System::new_with_specifics(
                RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing().with_frequency()),
            );
            Portable::List(
                system
                    .cpus()
                    .iter()
                    .map(|it| Portable::List(vec![it.brand().into(), number(it.frequency())]))
                    .collect(),
            )
        }
        "freemem" => number(memory().available_memory()),
        "homedir" => text(std::env::home_dir().map(|it| it.display().to_string())),
        "hostname" => text(System::host_name()),
        "loadavg" => {
            let load = System::load_average();
            Portable::List([load.one, load.five, load.fifteen].map(Portable::Number).into())
        }
        "machine" => text(Some(System::cpu_arch())),
        "release" => text(System::kernel_version()),
        "totalmem" => number(memory().total_memory()),
        "uptime" => number(System::uptime()),
        _ => Portable::Undefined,
    }
}

pub(super) const HOST: &[Member] = &[method("factOfMachine", 1, |c| {
    let name = c.string(0)?;
    c.ret(fact(&name))
})];
