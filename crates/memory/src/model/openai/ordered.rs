//! A server makes its model write the keys of a reply in the order of the schema's `properties`. A `Value` sorts those by
//! name, which would ask for the proposals before the summary.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

/// Serialises with each schema's `properties` in the order of its `required`, which names them all.
pub struct Ordered<'a>(pub &'a Value);

struct Properties<'a> {
    schemas: &'a Value,
    required: &'a [Value],
}

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(object) = self.0.as_object() else { return self.0.serialize(serializer) };
        let mut map = serializer.serialize_map(Some(object.len()))?;
        for (key, value) in object {
            match self.0["required"].as_array() {
                Some(required) if key == "properties" => {
                    map.serialize_entry(key, &Properties { schemas: value, required })?
                }
                _ => map.serialize_entry(key, &Ordered(value))?,
            }
        }
        map.end()
    }
}

impl Serialize for Properties<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = self.required.iter().filter_map(Value::as_str);
        serializer.collect_map(names.map(|name| (name, Ordered(&self.schemas[name]))))
    }
}
