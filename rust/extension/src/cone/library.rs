//! The one weapon table of the process.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::prelude::*;
use hitcone_core::cone::weapons::{MAX_FILE_BYTES, Weapon, WeaponTable};

use super::rows::Row;
use crate::scene::{Handle, emit, settings};

struct Library {
    table: WeaponTable,
    rows: BTreeMap<i64, Rc<Row>>,
    error: String,
}

thread_local! {
    static LIBRARY: RefCell<Option<Library>> = const { RefCell::new(None) };
    static MANAGERS: RefCell<Vec<Handle>> = const { RefCell::new(Vec::new()) };
}

impl Library {
    fn new(table: WeaponTable) -> Self {
        let rows = table.iter().map(|(id, weapon)| (id, Rc::new(Row::new(weapon.clone())))).collect();
        Self { table, rows, error: String::new() }
    }
}

/// Runs `read` on the table, which is loaded on first use.
fn with<R>(read: impl FnOnce(&mut Library) -> R) -> R {
    if LIBRARY.with_borrow(Option::is_none) {
        LIBRARY.set(Some(Library::new(WeaponTable::default())));
        if let Some(path) = settings::weapons_file() {
            replace_from(&path);
        }
    }
    LIBRARY
        .with_borrow_mut(|library| read(library.get_or_insert_with(|| Library::new(WeaponTable::default()))))
}

/// The row of a type, or of type 0 if there is none.
pub fn row(weapon_type: i64) -> Rc<Row> {
    with(|library| library.rows[&library.table.resolve(weapon_type)].clone())
}

pub fn rows() -> BTreeMap<i64, Rc<Row>> {
    with(|library| library.rows.clone())
}

pub fn last_error() -> String {
    with(|library| library.error.clone())
}

pub fn set_row(weapon_type: i64, given: &AnyDictionary) -> Error {
    let before = row(weapon_type);
    let mut row = match Row::from_dictionary(given, &before) {
        Ok(row) => row,
        Err(error) => return fail(Error::ERR_INVALID_DATA, format!("weapon {weapon_type}: {error}")),
    };
    with(|library| {
        // Dictionaries come out without the name, so one that goes back in keeps it.
        if row.weapon.name.is_empty() && library.rows.contains_key(&weapon_type) {
            row.weapon.name = before.weapon.name.clone();
        }
        library.table.set(weapon_type, Weapon::clone(&row.weapon));
        library.rows.insert(weapon_type, Rc::new(row));
        library.error.clear();
    });
    announce();
    Error::OK
}

pub fn load(path: &GString) -> Error {
    with(|_| ());
    let outcome = replace_from(path);
    if outcome == Error::OK {
        announce();
    }
    outcome
}

/// Takes up the table that the project's setting names now.
pub fn reload() {
    if let Some(path) = settings::weapons_file() {
        load(&path);
    } else {
        LIBRARY.take();
        announce();
    }
}

fn replace_from(path: &GString) -> Error {
    let Some(mut file) = FileAccess::open(path, ModeFlags::READ) else {
        let cause = FileAccess::get_open_error();
        return fail(
            cause,
            format!(
                "{path}: cannot open the weapon file ({})",
                godot::global::error_string(cause.ord().into())
            ),
        );
    };
    // One byte past the limit is enough for the refusal.
    let length = file.get_length().min(MAX_FILE_BYTES as u64 + 1);
    let bytes = file.get_buffer(length as i64);
    match WeaponTable::parse(bytes.as_slice()) {
        Ok(table) => {
            LIBRARY.set(Some(Library::new(table)));
            Error::OK
        }
        Err(error) => fail(Error::ERR_PARSE_ERROR, format!("{path}: {error}")),
    }
}

fn fail(code: Error, message: String) -> Error {
    with(|library| library.error = message.clone());
    crate::scene::report(message);
    code
}

pub fn add_manager(manager: &Gd<Node>) {
    MANAGERS.with_borrow_mut(|managers| {
        managers.retain(|manager| manager.peek().is_some());
        managers.push(Handle::new(manager));
    });
}

fn announce() {
    for manager in MANAGERS.with_borrow(Vec::clone) {
        emit(&manager, &"weapons_changed".into(), || []);
    }
}

pub fn shut_down() {
    LIBRARY.take();
    MANAGERS.take();
}
