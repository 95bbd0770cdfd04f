//! JavaScript's schemas of the environment: t3-env, envalid, znv, envsafe, Zod, Valibot, Yup and Joi.

use std::collections::{HashMap, HashSet};

use super::piece::{Piece, Source};
use super::{Read, declared};

/// Functions that take the schema as an object.
const CHECKERS: [&str; 3] = ["cleanEnv", "parseEnv", "envsafe"];
/// Functions that hold something against a schema which was built elsewhere.
const PARSERS: [&str; 4] = ["parse", "safeParse", "validate", "validateSync"];
const ENVIRONMENTS: [&str; 3] = ["process.env", "import.meta.env", "Bun.env"];
/// In the name of a method, an option or a helper, these say that a variable may be missing.
const LENIENT: [&str; 5] = ["default", "optional", "nullish", "catch", "fallback"];

/// Each `createEnv` costs a look at all that was found.
const MOST_CALLS: usize = 100;

pub fn read(source: &Source, found: &mut Vec<Read>) {
    let file = source.whole();
    let mut schemas: Vec<Piece> =
        CHECKERS.iter().flat_map(|name| file.calls(name)).filter_map(object).collect();
    let is_environment = |argument: Piece| ENVIRONMENTS.contains(&argument.text);
    let mut arguments = PARSERS.iter().flat_map(|name| file.calls(name)).flat_map(|call| call.split(","));
    if arguments.any(is_environment) || file.has("ConfigModule") && file.has("validationSchema") {
        schemas
            .extend(["object", "keys", "extend"].iter().flat_map(|name| file.calls(name)).filter_map(object));
    }
    found.extend(schemas.into_iter().flat_map(variables));
    for options in file.calls("createEnv").filter_map(object).take(MOST_CALLS) {
        t3(options, found);
    }
}

/// The members of the first argument that is an object.
fn object(arguments: Piece) -> Option<Piece> {
    arguments.split(",").find_map(|argument| argument.inside("{"))
}

fn variables(schema: Piece) -> impl Iterator<Item = Read> {
    schema.items(":").map(|(name, rule)| {
        let code: String = rule.text.split(['"', '\'', '`']).step_by(2).collect::<String>().to_lowercase();
        // These two let a key be missing unless it is required.
        let is_lax = matches!(&*rule.word().to_lowercase(), "joi" | "yup") && !rule.has("required");
        declared(name, rule.at, is_lax || LENIENT.iter().any(|word| code.contains(word)))
    })
}

/// `runtimeEnv` only hands the variables to the schema, which says whether they have a default.
fn t3(options: Piece, found: &mut Vec<Read>) {
    let groups = |wanted: fn(&str) -> bool| {
        options.items(":").filter(move |(name, _)| wanted(name)).filter_map(|(_, group)| group.inside("{"))
    };
    let handed: HashMap<&str, Piece> =
        groups(|name| name.contains("runtimeEnv")).flat_map(|group| group.items(":")).collect();
    let mut own: Vec<Read> =
        groups(|name| matches!(name, "server" | "client" | "shared")).flat_map(variables).collect();
    // A key can take its value from elsewhere.
    own.retain(|variable| {
        handed.get(&*variable.name).is_none_or(|value| value.text.contains(&variable.name))
    });
    let names: HashSet<&str> = own.iter().map(|variable| &*variable.name).collect();
    found.retain(|read| !((options.at..options.end()).contains(&read.at) && names.contains(&*read.name)));
    found.extend(own);
}
