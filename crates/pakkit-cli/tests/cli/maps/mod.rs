//! Maps and models: reading them, following what they refer to, bundling and exporting them.

mod reading;
