pub(super) const FORMATS: &[&dyn super::Handler] = &[];
