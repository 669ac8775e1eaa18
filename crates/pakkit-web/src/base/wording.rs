//! The library's advice in terms of the page's controls.

use pakkit::Remedy;

/// Gives a phrase that fits where the command would name a flag or a subcommand.
pub fn as_control(remedy: Remedy) -> String {
    let control = match remedy.id() {
        "follow-links" => return "restart `pakkit browse` and let it follow links".into(),
        "lossy" => "Save anyway".into(),
        "force" => "Replace".into(),
        "convert" | "create" => "Save as".into(),
        "export" => "Download as".into(),
        "extract" => "Download".into(),
        "list" | "identify" => return "the list of files".into(),
        "show" => return "the preview".into(),
        "formats" => return "the Format list".into(),
        "verify" => return "`pakkit verify`".into(),
        "no-manifest" => return "delete the manifest".into(),
        "exclude" => return "a copy of the folder that lacks it".into(),
        "add" => "Add as it is".into(),
        "import" => "Convert".into(),
        "for" => "Game".into(),
        "format" => "Format".into(),
        "input-format" => "Read as".into(),
        "deleted" => "Show deleted files".into(),
        "order" => "Load order".into(),
        "mod" => "Mods".into(),
        "base" => "Base folder".into(),
        "host" => "System".into(),
        id => label(id),
    };
    match remedy {
        Remedy::Use(_) => format!("use “{control}”"),
        _ => format!("“{control}”"),
    }
}

/// The label of the control for a setting: `low-violence` is "Low violence".
pub fn label(id: &str) -> String {
    let mut label = id.replace('-', " ");
    label.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    label
}
