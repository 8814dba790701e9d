//! Tool lists, OpenAPI documents and help texts in one flat form, so that one rule compares them all.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// Each entry is a place, such as `scratchpad_write.mode`, and something that is so there.
#[derive(Default)]
pub struct Surface {
    /// What a program may rely on. None of it may go.
    offers: BTreeSet<(String, String)>,
    /// What a program must supply or cope with. Only a new place may bring more.
    demands: BTreeSet<(String, String)>,
    /// How far an input may go, signed so that more is looser.
    limits: BTreeMap<(String, String), f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Input,
    Output,
}

impl Surface {
    /// Every way in which a program written against `self` could fail on `today`.
    pub fn broken_by(&self, today: &Self) -> Vec<String> {
        assert!(!self.offers.is_empty(), "nothing was read from the frozen copy");
        let was_released = |place: &String| self.offers.contains(&(place.clone(), "exists".into()));
        let gone = self.offers.difference(&today.offers).map(|(place, what)| format!("{place}: no longer {what}"));
        let mut faults: Vec<String> = gone.collect();
        for (place, what) in today.demands.difference(&self.demands) {
            if was_released(place) {
                faults.push(format!("{place}: now {what}"));
            }
        }
        for (key @ (place, name), limit) in &today.limits {
            if was_released(place) && self.limits.get(key).is_none_or(|released| limit < released) {
                faults.push(format!("{place}: a tighter {name}"));
            }
        }
        faults
    }

    pub fn of_tools(list: &Value) -> Self {
        let mut surface = Self::default();
        for tool in items(&list["tools"]) {
            surface.add_schema(list, tool["name"].as_str().unwrap(), &tool["inputSchema"], Direction::Input);
        }
        surface
    }

    pub fn of_openapi(document: &Value) -> Self {
        let mut surface = Self::default();
        for (path, methods) in fields(&document["paths"]) {
            for (method, operation) in fields(methods) {
                surface.add_route(document, &format!("{method} {path}"), operation);
            }
        }
        surface
    }

    /// `text` has each command's help under a line such as `$ scratchpad add -h`.
    pub fn of_help(text: &str) -> Self {
        let mut surface = Self::default();
        for page in format!("\n{text}").split("\n$ ").skip(1) {
            let (command, help) = page.split_once(" -h\n").unwrap();
            surface.add_command(command, help);
        }
        surface
    }

    fn add_route(&mut self, document: &Value, route: &str, operation: &Value) {
        self.offer(route, "exists");
        self.offer(route, format!("is named {}", operation["operationId"]));
        for parameter in items(&operation["parameters"]) {
            let name = format!("{} {}", parameter["in"].as_str().unwrap(), parameter["name"].as_str().unwrap());
            self.add_schema(document, &format!("{route} {name}"), &parameter["schema"], Direction::Input);
            if parameter["required"] == true {
                self.demand(route, format!("requires {name}"));
            }
        }
        if operation["requestBody"]["required"] == true {
            self.demand(route, "requires a body");
        }
        for (media, body) in fields(&operation["requestBody"]["content"]) {
            self.add_schema(document, &format!("{route} {media} body"), &body["schema"], Direction::Input);
        }
        for (status, response) in fields(&operation["responses"]) {
            for (media, body) in fields(&response["content"]) {
                self.add_schema(document, &format!("{route} {media} {status}"), &body["schema"], Direction::Output);
            }
        }
    }

    fn add_schema(&mut self, document: &Value, place: &str, schema: &Value, direction: Direction) {
        self.offer(place, "exists");
        if let Some(pointer) = schema["$ref"].as_str() {
            self.add_schema(document, place, document.pointer(&pointer[1..]).unwrap(), direction);
        }
        for variant in ["oneOf", "anyOf", "allOf"].into_iter().flat_map(|key| items(&schema[key])) {
            self.add_schema(document, place, variant, direction);
        }
        for kind in items(&schema["type"]).chain(schema.get("type")).filter_map(Value::as_str) {
            self.offer(place, format!("has the type {kind}"));
            if direction == Direction::Output {
                self.demand(place, format!("has the type {kind}"));
            }
        }
        for value in items(&schema["enum"]).chain(schema.get("const")) {
            self.offer(place, format!("has the value {value}"));
            self.demand(place, "has only listed values");
        }
        for (name, property) in fields(&schema["properties"]) {
            self.add_schema(document, &format!("{place}.{name}"), property, direction);
        }
        if let Some(item) = schema.get("items") {
            self.add_schema(document, &format!("{place}[]"), item, direction);
        }
        for name in items(&schema["required"]) {
            match direction {
                Direction::Input => self.demand(place, format!("requires {name}")),
                Direction::Output => self.offer(place, format!("always has {name}")),
            }
        }
        match direction {
            Direction::Input => self.add_input_rules(place, schema),
            Direction::Output => {
                if let Some(format) = schema.get("format") {
                    self.offer(place, format!("has the format {format}"));
                }
            }
        }
    }

    fn add_input_rules(&mut self, place: &str, schema: &Value) {
        for (key, value) in fields(schema) {
            let sign = match key.as_str() {
                "maximum" | "maxLength" | "maxItems" => 1.0,
                "minimum" | "minLength" | "minItems" => -1.0,
                "pattern" | "format" | "additionalProperties" => {
                    self.demand(place, format!("has {key} {value}"));
                    continue;
                }
                "default" => {
                    self.offer(place, format!("defaults to {value}"));
                    continue;
                }
                _ => continue,
            };
            self.limits.insert((place.into(), key.clone()), sign * value.as_f64().unwrap());
        }
    }

    fn add_command(&mut self, command: &str, help: &str) {
        self.offer(command, "exists");
        let usage = help.lines().find_map(|line| line.strip_prefix("Usage: ")).unwrap();
        for word in usage.split(' ').filter(|word| word.starts_with("--") || *word == "<COMMAND>") {
            self.demand(command, format!("requires {word}"));
        }
        for (index, (name, about)) in entries(help, "Arguments:").enumerate() {
            let argument = format!("argument {}", index + 1);
            let place = format!("{command} {argument}");
            self.add_values(&place, about);
            if name.starts_with('<') {
                self.demand(command, format!("requires {argument}"));
            }
            if name.ends_with("...") {
                self.offer(&place, "takes several words");
            }
        }
        for (names, about) in entries(help, "Options:") {
            for flag in names.split([',', ' ']).filter(|word| word.starts_with('-')) {
                let place = format!("{command} {flag}");
                self.add_values(&place, about);
                self.offer(&place, if names.contains('<') { "takes a value" } else { "takes no value" });
            }
        }
    }

    fn add_values(&mut self, place: &str, about: &str) {
        self.offer(place, "exists");
        if let Some((_, rest)) = about.split_once("[possible values: ") {
            self.demand(place, "has only listed values");
            for value in rest.split_once(']').unwrap().0.split(", ") {
                self.offer(place, format!("has the value {value}"));
            }
        }
    }

    fn offer(&mut self, place: &str, what: impl Into<String>) {
        self.offers.insert((place.into(), what.into()));
    }

    fn demand(&mut self, place: &str, what: impl Into<String>) {
        self.demands.insert((place.into(), what.into()));
    }
}

/// The names and descriptions in one section of a help text.
fn entries<'a>(help: &'a str, title: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let lines = help.lines().skip_while(move |line| *line != title).skip(1).take_while(|line| !line.is_empty());
    lines.map(|line| line.trim().split_once("  ").unwrap_or((line.trim(), "")))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
