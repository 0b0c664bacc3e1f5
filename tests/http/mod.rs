//! What goes to a server, and what is made of its answer.

mod connections;
mod credentials;
mod documents;
mod exploring;
mod obedient;
mod proxies;
mod recorded;
mod tls;
mod wire;

use crate::support::{Folder, Run};

const HTML: &str = "200 OK\nContent-Type: text/html";
const OPEN: &str = "200 OK\nAccess-Control-Allow-Origin: *";

fn module(code: &str) -> String {
    format!("<script type=module>{code}</script>")
}

/// Runs a page with no window, and with these as the only variables that name proxies or roots.
fn run_with(folder: &Folder, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = folder.command(&[&["--headless"], arguments].concat());
    for name in
        ["http_proxy", "https_proxy", "all_proxy", "no_proxy", "ssl_cert_file", "ssl_cert_dir"]
    {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command.envs(variables.iter().copied()).output().unwrap().into()
}

fn open(url: &str) -> Run {
    run_with(&Folder::new(), &[url], &[])
}
