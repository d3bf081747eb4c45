#![allow(dead_code)]
// scratch DIR SCRIPT OUT
#[path = "../tests/npm/desk.rs"]
mod desk;
use deskhand_process::*;
use std::{path::Path, process::Command, rc::Rc};
struct Curl(String);
#[async_trait::async_trait(?Send)]
impl desk::Network for Curl {
    fn registry(&self) -> String {
        self.0.clone()
    }
    async fn get(&self, r: RegistryRequest) -> Result<Response, WebError> {
        if !r.url.starts_with(&self.0) {
            return Err(WebError::Denied("not the configured registry".into()));
        }
        let file = format!("/tmp/scratch/npm/http/{}{}", r.url[self.0.len()..].replace('/', "_"), r.accept.len());
        if !Path::new(&file).exists() {
            let (tx, rx) = futures::channel::oneshot::channel();
            let f = file.clone();
            std::thread::spawn(move || {
                tx.send(
                    Command::new("curl")
                        .args(["-sfL", "--compressed", "-H", &format!("Accept: {}", r.accept), "-o", &f, &r.url])
                        .status()
                        .unwrap(),
                )
            });
            rx.await.unwrap();
        }
        Ok(match std::fs::read(&file) {
            Ok(body) => Response { status: 200, body, ..Default::default() },
            _ => Response { status: 404, ..Default::default() },
        })
    }
}
fn load(d: &desk::Desk, root: &Path, p: &Path) {
    for e in std::fs::read_dir(p).unwrap() {
        let e = e.unwrap();
        let t = e.file_type().unwrap();
        if t.is_dir() {
            load(d, root, &e.path())
        } else if t.is_file() {
            d.machine.put(e.path().strip_prefix(root).unwrap().to_str().unwrap(), &std::fs::read(e.path()).unwrap())
        }
    }
}
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let d = desk::Desk::new(Rc::new(Curl(std::env::var("REG").unwrap())), &[]);
    load(&d, Path::new(&a[1]), Path::new(&a[1]));
    let r = d.run(&a[2]);
    print!("{}{}[{}]\n", r.stdout, r.stderr, r.status);
    if let Some(out) = a.get(3) {
        std::fs::create_dir_all(out).unwrap();
        for f in ["package.json", "package-lock.json"] {
            if let Some(t) = d.text(f) {
                std::fs::write(format!("{out}/{f}"), t).unwrap()
            }
        }
        std::fs::write(format!("{out}/layout"), d.layout().replace(' ', "\n")).unwrap();
    }
}
