//! Chocolate Doom: the original, and `-merge`. The rules are those of `w_main.c` and `w_merge.c`.

use super::classic::DOOM;
use super::files::{self, AUTOLOAD, MERGE, autoload_folders, glob};
use super::lumps::{is_in_group, is_named, is_patch_file, is_range_marker, namespace_of, visible};
use super::port::{self, Port};
use super::{check, iwad, lookup, ranges, sprites};
use crate::base::Remedy;
use crate::game::rules::{Namespace, Rules};
use crate::game::search::{CopyId, Profile, Rule, Setting, Stack, Via};

pub(in crate::game::engines) const CHOCOLATE_DOOM: Rules = Rules {
    profile: Profile {
        id: "chocolate-doom",
        title: "Chocolate Doom",
        settings: &[&MERGE, &DEHLUMP, &AUTOLOAD],
        accumulates: |name| name.eq_ignore_ascii_case(b"DEHACKED"),
        between_folders: "merged WADs load before the others, and the last lump of a name wins",
        ..DOOM.profile
    },
    detect: |root| port::detect(root, &["chocolate-doom"]),
    survey: |survey| files::survey(survey, &PORT),
    obstacle: |_, wad| check::too_many_lumps(wad),
    settle,
    namespace: Namespace {
        find: |stack, request| lookup::find(stack, request, sprites::drawn),
        ..DOOM.namespace
    },
    check_pack: |check| {
        check::maps(check);
        check::png_lumps(check, false);
    },
    ..DOOM
};

static DEHLUMP: Setting = Setting::switch("dehlump", "apply the DEHACKED lumps of the mods");

const PORT: Port = Port {
    autoload: |survey, place, of| {
        let is_doom = !["chex.wad", "hacx.wad"].contains(&&*iwad::file_name(&survey.root.path));
        let folders =
            autoload_folders(survey, place, of, if is_doom { &["doom-all"] } else { &[] })?;
        let folders = folders.iter().filter(|_| of.is_none());
        Ok(folders.flat_map(|folder| glob(folder, &["wad", "deh"])).collect())
    },
    turn_of_patch: port::files_before_lumps,
    ..Port::PLAIN
};

fn settle(stack: &mut Stack) {
    PORT.list_lumps(stack);
    for copy in visible(stack) {
        let layer = &stack.layers[copy.layer];
        let is_lump = layer.via != Via::Layout && !is_patch_file(layer.location.name().as_bytes());
        if is_lump && is_named(stack.entry(copy), "DEHACKED") && !stack.settings.has(&DEHLUMP) {
            stack.ignore(copy, "Chocolate Doom applies a mod's DEHACKED only with -dehlump");
        }
    }
    discard_later_ranges(stack);
    let before = visible(stack);
    ranges::keep_only_the_last(stack);
    report_lost_ranges(stack, &before);
    let mut mixed: Vec<CopyId> =
        sprites::frames(stack).values().filter_map(|it| it.mixed()).collect();
    mixed.sort();
    for copy in mixed {
        let message = "it replaces only some sides of a frame that another lump draws from all \
                       sides, so the game stops with an error; replace all eight";
        let finding = Rule::SPRITE_SIDES.at(stack.source(copy), message);
        stack.findings.push(finding.about(&stack.entry(copy).name));
    }
    sprites::settle(stack);
}

/// Of each marker the first is taken, and a doubled one only if there is no plain one.
fn discard_later_ranges(stack: &mut Stack) {
    let mut discarded = Vec::new();
    for (layer, wad) in stack.layers.iter().enumerate().filter(|(_, it)| ranges::is_merged(it)) {
        let lumps = wad.archive.entries();
        for (group, prefix) in [("sprites", "S"), ("flats", "F")] {
            let [start, end] = ["START", "END"].map(|edge| {
                let markers = [format!("{prefix}_{edge}"), format!("{prefix}{prefix}_{edge}")];
                markers.iter().find_map(|marker| lumps.iter().position(|it| is_named(it, marker)))
            });
            let taken = start.zip(end).map_or(0..0, |(start, end)| start..end);
            let others = lumps.iter().enumerate().filter(|(index, lump)| {
                is_in_group(lump, group.as_bytes())
                    && !is_range_marker(lump)
                    && !taken.contains(index)
            });
            discarded.extend(others.map(|(index, _)| CopyId { layer, index }));
        }
    }
    for copy in discarded {
        stack.ignore(
            copy,
            "merging takes only one range of sprites and one of flats from a WAD; join them",
        );
    }
}

fn report_lost_ranges(stack: &mut Stack, before: &[CopyId]) {
    let lost = before.iter().filter(|copy| stack.why_unseen(**copy).is_some());
    let mut lost: Vec<_> = lost.map(|copy| (copy.layer, namespace_of(stack, *copy))).collect();
    lost.dedup();
    for (layer, kind) in lost {
        let message = format!(
            "its {kind} do not show, since only the last range counts; load the mods that have \
             {kind} with {}",
            Remedy::Setting("merge")
        );
        stack.findings.push(Rule::MARKER_RANGE.at(&stack.layers[layer].location.source, message));
    }
}
