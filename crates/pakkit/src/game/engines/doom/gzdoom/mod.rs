//! GZDoom and UZDoom. The rules are those of `filesystem.cpp`, `resourcefile.cpp` and `d_main.cpp`.

mod autoload;
mod flatten;
mod listing;
mod names;

use super::boom::DSDA_DOOM;
use super::files::{self, Takes, takes_only_wads};
use super::lumps::visible;
use super::port::{self, Port};
use super::{check, sprites};
use crate::base::{Remedy, text};
use crate::game::checks::{Check, head};
use crate::game::engines::references;
use crate::game::rules::{Evidence, Namespace, Rules};
use crate::game::search::{CopyId, Profile, Rule, Stack, ZipReader};

pub(in crate::game::engines) const GZDOOM: Rules = Rules {
    profile: Profile {
        id: "gzdoom",
        title: "GZDoom",
        // It tells a format by content, whatever the extension.
        packs: &[
            ("pk3", "zip"),
            ("pk3", "doom-wad"),
            ("wad", "doom-wad"),
            ("wad", "zip"),
            ("zip", "zip"),
            ("ipk3", "zip"),
        ],
        zip: ZipReader {
            has_zip64: true,
            methods: &["deflate", "bzip2", "lzma", "xz", "implode", "shrink"],
        },
        has_utf8_names: true,
        accumulates,
        landmarks: "filter flats textures hires sprites voxels colormaps acs maps voices patches \
                    graphics sounds music models fonts brightmaps",
        between_folders: "the file that is loaded last wins, and a WAD inside an archive is loaded \
                          after that archive",
        ..DSDA_DOOM.profile
    },
    detect: |root| {
        let is_own_kind = root.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ipk3"));
        port::detect(root, &["gzdoom", "uzdoom"]).or(is_own_kind.then_some(Evidence::Program))
    },
    survey: |survey| files::survey(survey, &PORT),
    settle: |stack| {
        PORT.list_lumps(stack);
        names::settle(stack);
        sprites::settle(stack);
        report_unnamed_files(stack);
    },
    namespace: Namespace { merge: flatten::merge, check_names, ..DSDA_DOOM.namespace },
    // It builds the nodes that a map lacks.
    check_pack: |_| (),
    references: Some(&references::doom::GZDOOM),
    ..DSDA_DOOM
};

const PORT: Port = Port {
    before_iwad: &["gzdoom.pk3", "uzdoom.pk3", "game_support.pk3"],
    takes: |file| match takes_only_wads(file) {
        Takes::Not(_) => Takes::Pack,
        _ if [b"PK\x03\x04", b"PWAD", b"IWAD"].iter().any(|it| file.holds_at(0, *it)) => {
            Takes::Pack
        }
        other => other,
    },
    autoload: autoload::files,
    namespaces: &["sprites", "flats", "colormaps", "acs", "textures", "voices", "hires", "voxels"],
    list: listing::list,
    turn_of_patch: port::files_before_lumps,
    ..Port::PLAIN
};

/// Whether every copy of this lump is read.
pub(super) fn accumulates(name: &[u8]) -> bool {
    const ALL: &str = "ANIMDEFS CVARINFO DECALDEF DECORATE DEHACKED FONTDEFS GLDEFS KEYCONF \
        LANGUAGE LOADACS LOCKDEFS MAPINFO MENUDEF MODELDEF MUSINFO PNAMES REVERBS SBARINFO SNDINFO \
        SNDSEQ TERRAIN TEXTCOLO TEXTURE1 TEXTURE2 TEXTURES TRNSLATE UMAPINFO VOXELDEF ZMAPINFO ZSCRIPT";
    name.len() <= 8 && ALL.split(' ').any(|own| name.eq_ignore_ascii_case(own.as_bytes()))
}

/// The last `GAMEINFO` may have the engine load further files, which it seeks in many places.
fn report_unnamed_files(stack: &mut Stack) {
    let is_it = |copy: &CopyId| stack.request_for(*copy).eq_ignore_ascii_case(b"GAMEINFO");
    let Some(copy) = visible(stack).into_iter().find(is_it) else { return };
    let bytes = head(&stack.layers[copy.layer].archive, copy.index, 1 << 16);
    let text = text::with_plain_line_ends(&text::decode(&bytes));
    let lines = text.lines().filter_map(|line| line.split_once('='));
    let lists = lines.filter(|(key, _)| key.trim().eq_ignore_ascii_case("load"));
    for name in lists.flat_map(|(_, list)| list.split('"').skip(1).step_by(2)) {
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if !stack.layers.iter().any(|it| it.location.name().eq_ignore_ascii_case(file_name)) {
            let message = format!(
                "its GAMEINFO loads {name}, which is missing from this report; name that first with {}",
                Remedy::Setting("mod")
            );
            stack.findings.push(Rule::MISSING_SOURCE.at(stack.source(copy), message));
        }
    }
}

fn check_names(check: &mut Check) {
    check::names(check, &PORT);
    // The engine mends slashes itself, and strips a wrapping folder in which it finds a script.
    let is_unwrapped = listing::wrapper_len(&listing::sorted_paths(check.archive, false)) > 0;
    check.findings.retain(|finding| {
        finding.rule != Rule::UNREACHABLE_NAME
            && !(is_unwrapped && finding.rule == Rule::WRONG_ROOT)
    });
}
