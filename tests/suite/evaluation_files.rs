//! Files of evaluations, as people and spreadsheets save them.

use std::fs;

use crate::support::Lab;

#[test]
fn every_ordinary_form_gives_the_same_value() {
    let lab = Lab::new();
    for file in [
        "mine = \"max(open, 1)\"\nless = \"-mine\"",
        "My evaluations\r\n\r\n[EVALS]\r\n  Mine\u{a0}= “max(OPEN, 1)”\r\nless = ‘-mine’\r\n",
        "title = 'My evaluations'\n[evals]\nmine = 'max(open, 1)'\nless = '-mine'",
        "name;formula\nmine;=max(open, 1)\nless;=-mine",
        "name,formula\nmine,\"max(open, 1)\"\nless,'-mine\n",
        "My evaluations;;\n;;\nFormula;Note; NAME \nmax(open, 1);café;Mine\n;;\n# note\n-mine;;less",
        "id\tname\tformula\n1\tmine\tmax(open, 1)\n2\tless\t-mine\n",
    ] {
        let utf16: Vec<u8> =
            format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [file.as_bytes(), &utf16] {
            fs::write(lab.path("evals"), bytes).unwrap();
            // With X in the centre, X has 8 open lines and O has 4.
            let rows = lab.rows("eval --moves b2 --eval less --evals evals");
            assert_eq!(&rows[0]["value"], "-4", "{file:?}");
        }
    }
}

#[test]
fn a_word_processors_quotes_are_read_in_windows_1252() {
    let lab = Lab::new();
    fs::write(lab.path("evals"), b"Zo\xEB\x92s\r\nmine\xA0= \x93open\x94\r\n").unwrap();
    assert_eq!(&lab.rows("eval --moves b2 --eval mine --evals evals")[0]["value"], "4");
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let lab = Lab::new();
    for (file, mention) in [
        ("Title\n\nmine \"open\"\nless = \"-open\"", "line 3"),
        ("Title\n\nname,formula\n\nmine,max(open, 1)", "line 5: the header has 2 fields"),
        ("name,formula\nmine,\"open\nless,-open\n", "line 2: a quote is never closed"),
    ] {
        fs::write(lab.path("evals"), file).unwrap();
        let said = lab.refused("eval --evals evals");
        assert!(said.contains(mention), "{file:?}: {said}");
    }
}
