//! <https://w3c.github.io/FileAPI/>

use crate::dom::event::{EVENT, event_interface, field, fields};
use crate::html::hooks::Hooks;
use crate::outside::fetch::Blobs;
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Interface, method, static_method};
use rustc_hash::FxHashMap;

pub(crate) static API: Api = Api {
    interfaces: &[&PROGRESS_EVENT],
    partials: &[(
        "URL",
        &[
            scripted::static_function("createObjectURL", 1),
            static_method("revokeObjectURL", 1, |c| {
                let url = c.string(0)?;
                c.realm.blobs.table().remove(&url);
                c.state::<WindowsBlobUrls>().0.remove(&url);
                c.ret(())
            }),
        ],
    )],
    scripts: &[
        Script {
            text: include_str!("blobs.js"),
            globals: "Blob File",
            internal: "bytesOfBlob createObjectURL fileOfBytes",
        },
        Script {
            text: include_str!("file_reader.js"),
            globals: "FileReader FileReaderSync",
            internal: "",
        },
    ],
    install: |scope| {
        scope.state::<Hooks>().file_of_bytes =
            Some(|scope, args| call_export(scope, "fileOfBytes", args))
    },
    host: &[&[method("storeBlob", 3, |c| {
        let (url, kind, bytes) = (c.string(0)?, c.string(1)?, c.bytes(2)?);
        if c.realm.document().is_some() {
            c.state::<WindowsBlobUrls>().0.insert(url.clone(), c.realm.blobs.clone());
        }
        c.realm.blobs.table().insert(url, (kind, bytes));
        c.ret(())
    })]],
    ..Api::NONE
};

/// They are revoked when the window that made them goes.
///
/// <https://w3c.github.io/FileAPI/#lifeTime>
#[derive(Default)]
struct WindowsBlobUrls(FxHashMap<String, Blobs>);

impl Drop for WindowsBlobUrls {
    fn drop(&mut self) {
        self.0.iter().for_each(|(url, blobs)| drop(blobs.table().remove(url)));
    }
}

static PROGRESS_EVENT: Interface = event_interface(
    "ProgressEvent",
    &EVENT,
    &[&[
        field("lengthComputable", fields::BOOLEAN),
        field("loaded", fields::DOUBLE),
        field("total", fields::DOUBLE),
    ]],
);
