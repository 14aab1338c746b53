//! Lists a level's layers, fields and links in the ledger, before anything is made of them.

use super::model::{LdtkField, LdtkLevel};
use crate::exchange::importing::{Fate, FieldOwner, ImportError, Ledger};

pub(crate) fn list_level(level: &LdtkLevel, ledger: &mut Ledger) -> Result<(), ImportError> {
    let levels = FieldOwner::new("the levels");
    for field in &level.field_instances {
        list_field(field, &levels, ledger)?;
    }
    for layer in level.layers() {
        ledger.layers.list(&layer.name, layer.has_drawing(), layer.entity_instances.len());
        for entity in &layer.entity_instances {
            let owner = FieldOwner::called(&entity.name);
            for field in &entity.field_instances {
                list_field(field, &owner, ledger)?;
            }
        }
    }
    Ok(())
}

fn list_field(
    field: &LdtkField,
    owner: &FieldOwner,
    ledger: &mut Ledger,
) -> Result<(), ImportError> {
    if field.is_link() {
        let count = field.targets()?.len();
        for _ in 0..count {
            ledger.links.list(owner, &field.name);
        }
        if count == 0 {
            ledger.links.list_and_settle(owner, &field.name, Fate::Unset);
        }
    } else if field.value.is_none() {
        ledger.fields.list_and_settle(owner, &field.name, Fate::Unset);
    } else {
        ledger.fields.list(owner, &field.name);
    }
    Ok(())
}
