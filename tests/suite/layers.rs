//! The layers of `docs/architecture.md` hold in the source.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules of each row of the table of layers, from the top.
fn documented_layers(root: &Path) -> Vec<Vec<String>> {
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `"));
    let modules = |row: &str| {
        let first_cell = row.split('|').nth(1).unwrap();
        first_cell.split(',').map(|name| name.trim().trim_matches('`').to_owned()).collect()
    };
    rows.take_while(|line| line.starts_with("| `")).map(modules).collect()
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn a_module_imports_only_from_its_own_layer_and_those_above() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let layers = documented_layers(root);
    let layer = |module: &str| layers.iter().position(|row| row.iter().any(|name| name == module));
    for entry in fs::read_dir(root.join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if ["lib", "main"].contains(&module.as_str()) {
            continue;
        }
        let own = layer(&module).unwrap_or_else(|| panic!("{module} is in no documented layer"));
        for file in files_under(path).iter().filter(|file| file.extension().unwrap() == "rs") {
            let source = fs::read_to_string(file).unwrap();
            let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
            for after in code.flat_map(|line| line.split("crate::").skip(1)) {
                let used = after.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(layer(used).is_some_and(|at| at <= own), "{} uses {used}", file.display());
            }
        }
    }
}
