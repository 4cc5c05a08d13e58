//! Jobs that are called by name. The Python package's tests hold each one to its command.

use ttt_lab::Context;
use ttt_lab::by_name::{Argument, Call, Column};

use crate::support::spec;

fn column(call: &Call, table: &str, wanted: &str) -> Column {
    let context = Context::new();
    let table = call.run(&context).unwrap().table(table, &context).unwrap();
    table.columns().find(|(name, _)| *name == wanted).unwrap().1.clone()
}

#[test]
fn objects_and_texts_are_entered_in_their_order() {
    let agents = ["ab:1..2".into(), spec("random").named("mine").into()];
    let call = Call::new("tournament").set("agents", agents).set("games", ["1".into()]);
    let call = call.set("sides", ["fixed".into()]);
    let names = ["ab:2", "mine", "mine"].map(|name| Some(name.into()));
    assert_eq!(column(&call, "games", "o_agent"), Column::Text(names.into()));
}

#[test]
fn a_switch_that_is_off_is_not_given() {
    let call = Call::new("dataset").set("all", [Argument::Switch(false)]);
    let error = call.run(&Context::new()).unwrap_err();
    assert_eq!(error.to_string(), "`dataset` needs `sample` or `all`");
}

#[test]
fn an_unknown_name_gets_the_nearest_known_one() {
    let context = Context::new();
    let errors = [
        Call::new("slove").run(&context).unwrap_err(),
        Call::new("solve").set("move", ["a1".into()]).run(&context).unwrap_err(),
        Call::new("solve").run(&context).unwrap().table("row", &context).unwrap_err(),
    ];
    for (error, meant) in errors.iter().zip(["solve", "moves", "rows"]) {
        assert!(error.to_string().contains(&format!("did you mean `{meant}`?")), "{error}");
    }
}
