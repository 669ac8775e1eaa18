use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use pakkit::{Draft, FolderOptions, Name};

use super::source::typed_name;
use crate::context::Context;
use crate::output::{self, Failure, Outcome};
use crate::saving::{Destination, SaveFlags, WriteFlags, parse_assignment};

/// Add files to an archive, replacing the entries that have their names
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit add pak0.pak build/e1m1.bsp --as maps/e1m1.bsp
  pakkit add pak0.pak maps/e1m1.bsp --keep-path
  pakkit add pak0.pak changes
  pakkit add mod.pk3::maps/e1.wad things.lmp --as E1M1/THINGS
  pakkit add huge.pak progs.dat --append")]
pub struct Add {
    /// The archive to change
    archive: PathBuf,
    /// Files, or folders whose contents are added
    #[arg(required = true, value_name = "FILE|FOLDER")]
    inputs: Vec<PathBuf>,
    /// The file's name in the archive, or a folder to put things in, ending in / [default: the file's own name]
    #[arg(long = "as", value_name = "NAME")]
    name: Option<OsString>,
    /// Name each file or folder by its path as typed, so that maps/a.bsp replaces maps/a.bsp
    #[arg(long)]
    keep_path: bool,
    /// Set an attribute of each file, such as wad2.type=0x42 or trdos.start=32768
    #[arg(long = "attribute", value_name = "KEY=VALUE", value_parser = parse_assignment)]
    attributes: Vec<(String, String)>,
    /// Leave out what matches in a folder, in the syntax of .gitignore (repeatable)
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Write after the end instead of rewriting the archive (PAK, WAD and .pkit)
    #[arg(long)]
    append: bool,
    #[command(flatten)]
    save: SaveFlags,
    #[command(flatten)]
    write: WriteFlags,
}

impl Add {
    pub fn run(self, context: &mut Context) -> Outcome {
        let mut draft = Draft::edit(&context.opener().open(&self.archive)?)?;
        draft.keep_inputs_apart();
        let name = self.name.as_ref().map(typed_name).unwrap_or_default();
        let names_one_file = self.name.is_some() && !name.as_bytes().ends_with(b"/");
        if names_one_file && self.inputs.len() > 1 {
            return Err(format!("--as {name} names one entry, but there are several inputs; end it with / to name a folder").into());
        }
        for input in &self.inputs {
            let own_path = self.keep_path.then(|| path_as_name(input)).transpose()?;
            if input.is_dir() {
                let steps = [name.as_bytes(), own_path.as_deref().unwrap_or_default()];
                let folders = steps.into_iter().filter(|step| !step.is_empty());
                let prefix: Vec<u8> = folders
                    .flat_map(|step| [step, if step.ends_with(b"/") { b"" } else { b"/" }].concat())
                    .collect();
                self.add_folder(context, &mut draft, input, &prefix)?;
            } else {
                let own_name = if names_one_file {
                    b""
                } else {
                    own_path.as_deref().unwrap_or(own_name(input))
                };
                self.add_file(
                    context,
                    &mut draft,
                    input,
                    [name.as_bytes(), own_name].concat().into(),
                )?;
            }
        }
        self.write.apply(&mut draft)?;
        self.save.carry_out(
            context,
            draft.plan(),
            if self.append { Destination::EndOfOriginal } else { Destination::Original },
        )
    }

    fn add_folder(
        &self,
        context: &Context,
        draft: &mut Draft,
        folder: &Path,
        prefix: &[u8],
    ) -> Result<(), Failure> {
        if !self.attributes.is_empty() {
            return Err(String::from(
                "--attribute works on files; name them instead of their folder",
            )
            .into());
        }
        let options = self
            .exclude
            .iter()
            .fold(context.folders().without_output(&self.archive), FolderOptions::exclude);
        draft.add_all(prefix, &context.opener().folders(options).open(folder)?);
        Ok(())
    }

    fn add_file(
        &self,
        context: &Context,
        draft: &mut Draft,
        file: &Path,
        name: Name,
    ) -> pakkit::Result<()> {
        if file.exists() {
            draft.add_file(name.clone(), file)?;
        } else {
            let (source, index) = context.opener().locate(file)?;
            draft.add_entry(name.clone(), &source, index)?;
        }
        self.attributes
            .iter()
            .try_for_each(|(key, value)| draft.set_entry_attribute(&name, key, value))
    }
}

/// A relative path with `/` between its steps.
fn path_as_name(input: &Path) -> Result<Vec<u8>, String> {
    let steps =
        input.components().filter(|step| *step != Component::CurDir).map(|step| match step {
            Component::Normal(step) if input.exists() => Ok(step.as_encoded_bytes()),
            _ => Err(format!(
                "{}: --keep-path takes a path below the current folder; name the entry with --as",
                output::shown(input)
            )),
        });
    Ok(steps.collect::<Result<Vec<_>, _>>()?.join(&b'/'))
}

/// The last part of a path, or of an address such as `other.pak::maps/e1m1.bsp`.
fn own_name(input: &Path) -> &[u8] {
    let name = input.file_name().unwrap_or_default().as_encoded_bytes();
    let after_archive = name.windows(2).rposition(|pair| pair == b"::").filter(|_| !input.exists());
    &name[after_archive.map_or(0, |at| at + 2)..]
}
