//! Apps that use libraries from npm. Each prints what Chromium did, from Vite's preview server.

use std::process::{Command, Stdio};

use crate::support::process::Running;
use crate::support::{Folder, repository, vite};

fn vite_for(folder: &Folder, task: &str, app: &str) -> Command {
    let mut command = vite("tests/apps");
    command.args([task, app, "--config", "vite.config.mjs", "--outDir"]).arg(folder.path("dist"));
    command
}

fn built(app: &str) -> Folder {
    let folder = Folder::new();
    let built = vite_for(&folder, "build", app).output().unwrap();
    assert!(built.status.success(), "{built:?}");
    folder
}

fn serve(mut command: Command) -> (String, Running) {
    command
        .args(["--host", "127.0.0.1", "--port", "0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut server = Running::start(command);
    (server.await_url(), server)
}

fn recording(app: &str) -> String {
    std::fs::read_to_string(repository().join(format!("tests/apps/{app}.out"))).unwrap()
}

#[track_caller]
fn check(app: &str) {
    let input = repository().join(format!("tests/apps/{app}.input"));
    let mut arguments = vec!["--headless", "--offline", "dist"];
    arguments
        .extend(input.exists().then(|| ["--input", input.to_str().unwrap()]).into_iter().flatten());
    let run = built(app).run(&arguments);
    assert_eq!((run.status, run.stdout), (0, recording(app)), "{}", run.stderr);
}

macro_rules! apps {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

apps!(angular codemirror dexie htmx material motion prosemirror router virtual_list);

#[test]
fn sockets_event_streams_and_beacons() {
    let folder = built("live");
    let (url, _server) = serve(vite_for(&folder, "preview", "live"));
    let run = folder.run(&["--headless", &url]);
    assert_eq!((run.status, run.stdout), (0, recording("live")), "{}", run.stderr);
}

const COMPONENT: &str = "import { useEffect, useState } from 'react';
    export default function App() {
      const [count, setCount] = useState(0);
      useEffect(() => console.log('first version', count));
      return <button onClick={() => setCount(count + 1)}>Add</button>;
    }";

#[cfg(unix)]
#[test]
fn an_edit_reaches_a_component_on_vites_dev_server_and_its_state_stays() {
    let start = "import { createRoot } from 'react-dom/client'; import App from './App.jsx';
        createRoot(root).render(<App />)";
    let settings = "import react from '@vitejs/plugin-react';
        export default { plugins: [react()], cacheDir: 'cache', server: { fs: { strict: false } } }";
    let folder = Folder::new()
        .with("index.html", "<div id=root></div><script type=module src=/main.jsx></script>")
        .with("main.jsx", start)
        .with("App.jsx", COMPONENT)
        .with("vite.config.mjs", settings)
        .with("a.input", "click button");
    std::os::unix::fs::symlink(
        repository().join("tests/node_modules"),
        folder.path("node_modules"),
    )
    .unwrap();
    let mut command = vite("tests");
    command.current_dir(folder.path(""));
    let (url, _server) = serve(command);

    let mut page = Running::start(folder.command(&[
        "--headless",
        "--until",
        "600s",
        "--input",
        "a.input",
        &url,
    ]));
    page.await_line("first version 1");
    std::fs::write(folder.path("App.jsx"), COMPONENT.replace("first", "second")).unwrap();
    page.await_line("second version 1");
}
