//! Tests of the program and the library from outside, in one binary so that it links once.
//!
//! Expected values come from `tests/data`, whose rows name their sources, or from `naive`.

mod naive;
mod naive_model;
mod naive_trees;
mod networks;
mod position_forms;
mod position_pipes;
mod positions;
mod submissions;
mod support;
mod switches;
mod tree_searches;

#[cfg(target_os = "linux")]
mod adapters;
mod agents;
mod agree;
mod analyse;
mod audit;
mod board;
mod budgets;
#[cfg(target_os = "linux")]
mod builds;
mod by_name;
mod cautions;
mod class;
mod comparison;
#[cfg(target_os = "linux")]
mod confinement;
mod costs;
mod counts;
mod dataset;
#[cfg(unix)]
mod doc_examples;
mod docs;
mod downloads;
mod drawn_boards;
mod engine;
mod evaluation_files;
mod evaluators;
mod experiment_folder;
mod experiments;
mod fair_games;
mod features;
mod file_versions;
mod format_1;
mod formulas;
mod gauntlet;
mod gomocup;
mod grade;
mod hard_use;
mod jobs;
mod judges;
mod kept_files;
mod latecomers;
mod layers;
mod library;
mod limits;
mod marks;
mod mcts;
mod models;
mod odds;
mod output;
mod outside;
mod paper;
mod perft;
mod play;
mod position_files;
mod python_evaluations;
mod refusals;
#[allow(clippy::type_complexity, reason = "it spells out every signature")]
mod release_1_api;
mod release_1_outputs;
mod repeatability;
mod replay;
mod report;
mod resume;
mod review;
mod revision_2;
mod revision_3;
mod run_folder;
mod saved_games;
mod search;
mod search_tree;
mod shards;
mod skipped_lines;
#[cfg(unix)]
mod slurm;
mod solver;
mod stored_runs;
mod strong;
mod tables;
mod textbook_searches;
mod tic_tac_toe;
mod tournament;
mod training;
mod tuning;
mod variant_play;
mod variants;
mod vectors;
mod weights;
mod winblock;
