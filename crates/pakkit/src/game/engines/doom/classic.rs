//! What Doom's ports have in common, or with a setting the 1993 program.

use super::files::{self, Takes};
use super::lumps::{short_name, visible};
use super::port::Port;
use super::{check, gzdoom, lookup, merge, ranges, sprites};
use crate::base::Remedy;
use crate::game::engines::references;
use crate::game::rules::{Evidence, Namespace, Rules};
use crate::game::search::settings::VANILLA;
use crate::game::search::{Location, Profile, Repeats, Rule, Stack, Via};

pub(in crate::game::engines) const DOOM: Rules = Rules {
    profile: Profile {
        id: "doom",
        title: "Doom",
        game_file: Some("IWAD"),
        settings: &[&VANILLA],
        packs: &[("wad", "doom-wad")],
        repeats: Repeats::LastWins,
        between_folders: "the last lump of a name wins",
        ..Profile::PLAIN
    },
    detect: |root| root.holds_at(0, b"IWAD").then_some(Evidence::Layout),
    survey: |survey| files::survey(survey, &PORT),
    obstacle: |settings, wad| check::too_many_lumps(wad).filter(|_| settings.has(&VANILLA)),
    settle,
    namespace: Namespace {
        find: |stack, request| lookup::find(stack, request, |_, _| None),
        merge: merge::merge,
        merge_keeps_every_copy: |_| true,
        check_names: check::lumps,
    },
    check_pack: |check| {
        check::maps(check);
        check::for_the_original(check);
        check::png_lumps(check, true);
    },
    references: Some(&references::doom::DOOM),
    ..Rules::PLAIN
};

const PORT: Port = Port { takes, goes_on_without_a_mod: true, ..Port::PLAIN };

fn takes(file: &Location) -> Takes {
    match files::takes_only_wads(file) {
        Takes::Not(_) => Takes::Not(format!(
            "only a port loads an archive or a folder; {} gzdoom, woof or dsda-doom",
            Remedy::Use("engine")
        )),
        Takes::Patch => Takes::Lump,
        other => other,
    }
}

fn settle(stack: &mut Stack) {
    PORT.list_lumps(stack);
    name_the_port_that_is_needed(stack);
    if !stack.settings.has(&VANILLA) {
        return sprites::pass_over_replaced_frames(stack);
    }
    ranges::keep_only_the_last(stack);
    for layer in &mut stack.layers {
        let reason = "the original Doom finds only upper-case names";
        layer.pass_over(|name| name.iter().any(u8::is_ascii_lowercase).then_some(reason));
    }
}

/// Ports apply every copy of their own lumps, where these rules would let the last hide the rest.
fn name_the_port_that_is_needed(stack: &mut Stack) {
    let mut told = None;
    for copy in visible(stack) {
        let name = short_name(stack, copy).to_ascii_uppercase();
        let ports = match &name[..] {
            _ if told == Some(copy.layer) || stack.layers[copy.layer].via != Via::Name => continue,
            b"PNAMES" | b"TEXTURE1" | b"TEXTURE2" => continue,
            b"DEHACKED" | b"UMAPINFO" => "dsda-doom, woof or gzdoom",
            name if gzdoom::accumulates(name) => "gzdoom",
            _ => continue,
        };
        let message = format!(
            "ports apply every copy of this lump, but here the last hides the rest; {} {ports}",
            Remedy::Use("engine")
        );
        let finding = Rule::NEEDS_PORT.at(stack.source(copy), message);
        stack.findings.push(finding.about(&stack.entry(copy).name));
        told = Some(copy.layer);
    }
}
