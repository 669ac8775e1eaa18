use anyhow::Result;

use crate::bench::Bench;

pub fn run(_: &mut Bench) -> Result<()> {
    Ok(())
}
