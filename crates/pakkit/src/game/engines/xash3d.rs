//! Xash3D FWGS, which runs GoldSrc's games. The rules are those of `searchpath.c` and `wad.c`.

use super::goldsrc::GOLDSRC;
use super::pack_folder::{PackFolders, PackNames, warn_of_numbers_out_of_order};
use super::quake;
use super::references;
use crate::archive::{Entry, Value};
use crate::base::{Error, Name, Remedy, Result, text};
use crate::game::checks::is_utf16;
use crate::game::rules::{Evidence, Namespace, Rules};
use crate::game::search::settings::{ADDONS, HD, LANGUAGE, LOW_VIOLENCE, NO_HD};
use crate::game::search::{
    Excess, Layer, Location, Matches, Matching, Profile, Rule, Stack, Survey, Unit,
};

pub(super) const XASH3D: Rules = Rules {
    profile: Profile {
        id: "xash3d",
        title: "Xash3D",
        settings: &[&ADDONS, &HD, &NO_HD, &LOW_VIOLENCE, &LANGUAGE],
        packs: &[("pak", "quake-pak"), ("pk3", "zip"), ("wad", "wad3"), ("wad", "wad2")],
        in_packs: Matching::ANY_CASE,
        max_entries: Some((65_536, Excess::Skipped)),
        between_packs: "PAKs, PK3s, .pk3dir folders and WADs load in turn, each sorted by bytes, \
                        and the last one wins",
        between_folders: "the order is custom, the language, _lv, _addon, _hd, the mod, \
                          _downloads, fallback_dir, then the base game",
        ..GOLDSRC.profile
    },
    detect: |root| match root.has_child_like(&["xash3d", "xash.dll", "libxash."]) {
        true => root.is_folder.then_some(Evidence::Program),
        false => root.has_folder("valve").then_some(Evidence::Possible),
    },
    survey,
    settle: open_wads,
    namespace: Namespace { find, ..Namespace::PATHS },
    name_fault: Rules::PLAIN.name_fault,
    check_pack: |check| check.packed_libraries(),
    references: Some(&references::goldsrc::XASH3D),
    ..GOLDSRC
};

const FOLDERS: PackFolders = PackFolders {
    names: PackNames::Own(order),
    folder_extensions: &["pk3dir"],
    loose_wins: true,
    ..quake::FOLDERS
};

/// The extension under which a WAD answers for each type of lump.
const LUMP_TYPES: [(i64, &str); 6] =
    [(64, "pal"), (65, "dds"), (66, "lmp"), (67, "mip"), (68, "txt"), (70, "fnt")];

fn order(survey: &mut Survey, mut packs: Vec<Location>) -> Vec<Vec<Location>> {
    // They come sorted by bytes.
    packs.sort_by_key(|pack| ["pak", "pk3", "pk3dir", "wad"].map(|own| pack.extension() != own));
    warn_of_numbers_out_of_order(survey, &packs);
    packs.into_iter().map(|pack| vec![pack]).collect()
}

fn survey(survey: &mut Survey) -> Result<()> {
    let settings = survey.settings;
    let usual_base = survey.base_name().to_string_lossy().into_owned();
    let game = match &settings.mods[..] {
        [] => usual_base.clone(),
        [name] => name.components().as_path().to_string_lossy().into_owned(),
        _ => {
            return Err(Error::refused("Xash3D runs one mod at a time")
                .suggest(Remedy::Setting("mod"), "pass one {}"));
        }
    };
    let [base, fallback] = read_description(survey, &game);
    if base.is_none() {
        survey.require_named_folders()?;
    }
    let base = base.filter(|_| settings.base.is_none()).unwrap_or(usual_base.clone());
    FOLDERS.mount_named(survey, format!("{game}/custom"));
    mount_with_siblings(survey, &game);
    FOLDERS.mount_named(survey, format!("{game}_downloads"));
    for name in fallback.filter(|name| !name.eq_ignore_ascii_case(&base)).iter().chain([&base]) {
        if survey.root.reach(name).is_none() && *name != usual_base {
            let message = format!("it needs {name}, which is not there; install it");
            survey.findings.push(Rule::MISSING_SOURCE.at(&game, message));
        }
        mount_with_siblings(survey, name);
    }
    // A map also asks for its WADs as files.
    survey
        .claimed
        .retain(|path| !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("wad")));
    Ok(())
}

fn mount_with_siblings(survey: &mut Survey, name: &str) {
    if let Some(language) = survey.settings.language() {
        FOLDERS.mount_named(survey, format!("{name}_{language}"));
    }
    for (suffix, setting) in [("lv", &LOW_VIOLENCE), ("addon", &ADDONS), ("hd", &HD)] {
        let Some(folder) = survey.game_folder(format!("{name}_{suffix}")) else { continue };
        let reason =
            || format!("_{suffix} folders are off by default; {}", Remedy::Use(setting.id));
        match suffix {
            _ if survey.settings.has(setting) => FOLDERS.mount(survey, folder),
            "addon" => survey.skip(folder, Rule::FOLDER_OFF, reason()),
            _ => survey.pass_over(folder, reason()),
        }
    }
    FOLDERS.mount_named(survey, name);
}

/// The `basedir` and the `fallback_dir` in a game's gameinfo.txt, or failing that its liblist.gam.
fn read_description(survey: &mut Survey, game: &str) -> [Option<String>; 2] {
    let mut files = ["gameinfo.txt", "liblist.gam"].into_iter();
    let Some(file) = files.find_map(|name| survey.root.reach(game)?.child_in_any_case(name)) else {
        return [None, None];
    };
    let bytes = survey.read(&file).unwrap_or_else(|error| {
        survey.findings.push(Rule::UNREADABLE_FILE.at(&file.source, error.to_string()));
        Vec::new()
    });
    if is_utf16(&bytes) {
        let message = "the engine ignores it, since it is UTF-16; save it as UTF-8";
        survey.findings.push(Rule::BAD_CONFIG.at(&file.source, message));
        return [None, None];
    }
    let text = text::with_plain_line_ends(&text::decode(&bytes));
    let value_of = |key: &str| {
        let mut pairs = text.lines().filter_map(|line| {
            let (own, rest) = line.trim().split_once(char::is_whitespace)?;
            let value = match rest.trim_start().strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => rest.split_whitespace().next(),
            };
            Some((own.trim_matches('"'), value?))
        });
        let (_, value) = pairs.rfind(|(own, _)| own.eq_ignore_ascii_case(key))?;
        (!value.is_empty()).then(|| value.to_string())
    };
    [value_of("basedir").filter(|_| file.extension() == "txt"), value_of("fallback_dir")]
}

/// The WADs at the top of a pack are mounted just after it.
fn open_wads(stack: &mut Stack) {
    for layer in std::mem::take(&mut stack.layers) {
        let entries = layer.archive.entries();
        let is_wad = |index: &usize| {
            let name = entries[*index].name.as_bytes();
            let has_ending =
                name.last_chunk::<4>().is_some_and(|it| it.eq_ignore_ascii_case(b".wad"));
            let is_game_folder = layer.home.as_ref() == Some(&layer.location.source);
            has_ending && !name.contains(&b'/') && !is_game_folder
        };
        let mut wads: Vec<usize> = (0..entries.len()).filter(is_wad).collect();
        wads.sort_by_key(|index| &entries[*index].name);
        for index in wads.into_iter().rev() {
            let wad = stack.open_inner(&layer, index, &["wad3", "wad2"]);
            stack.layers.extend(wad);
        }
        stack.layers.push(layer);
    }
    let is_wad =
        |layer: &&mut Layer| !layer.location.is_folder && layer.location.extension() == "wad";
    for layer in stack.layers.iter_mut().filter(is_wad) {
        let file_name = layer.location.name().rsplit("::").next().unwrap_or_default();
        let stem = file_name.rsplit_once('.').unwrap_or_default().0.as_bytes();
        let lumps = layer.archive.entries().iter().enumerate();
        let units = lumps.filter_map(|(index, lump)| {
            let request =
                Name::joined(&[lump.name.as_bytes(), b".", extension_of(lump)?.as_bytes()]);
            let path = Some(Name::joined(&[stem, b"/", request.as_bytes()]));
            Some(Unit { index, len: 1, request, namespace: "", short_name: None, path })
        });
        layer.units = Some(units.collect());
    }
}

fn extension_of(lump: &Entry) -> Option<&'static str> {
    // Quake's font is a picture under a wrong type.
    if lump.name.as_bytes().eq_ignore_ascii_case(b"conchars") {
        return Some("lmp");
    }
    let own = ["wad3.type", "wad2.type"].iter().find_map(|key| lump.attributes().get(key))?;
    LUMP_TYPES.iter().find(|(number, _)| Value::Integer(*number) == *own).map(|(_, it)| *it)
}

fn find(stack: &Stack, request: &[u8]) -> Matches {
    let mut matches = stack.find_path(request);
    matches.found.extend(stack.units_called(request));
    matches.found.sort_by_key(|copy| copy.layer);
    matches
}
