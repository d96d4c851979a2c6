//! Times each workload under criterion, then prints the ratios.
//!
//! A shared machine changes speed from one second to the next. So each sample is followed at once by one of what it
//! is compared with, and the ratio is the median over those pairs.

use criterion::{BenchmarkId, Criterion, SamplingMode};
use skipbeat_benches::{Cost, Named, ROWS, Row, Worker, median};
use std::process::Command;
use std::time::Duration;

const SAMPLES: usize = 11;

/// Seconds or instructions a frame for the subject, and for what it is compared with.
type Pair = (f64, Option<f64>);

/// Sets up a row's subject, or with `other` as 1, what it is compared with. A turn is a number of frames.
fn prepare([row, other, count]: [usize; 3]) -> impl FnMut(u64) -> f64 {
    let row = &ROWS[row];
    let mut workload = (row.workloads().nth(other).expect("the row has that workload").make)(count);
    workload.warm_up(row.warm_up);
    move |frames| match row.cost {
        Cost::Mean | Cost::Instructions(_) => workload.run(frames).as_secs_f64() / frames as f64,
        Cost::WorstOf(frames) => {
            let each = (0..frames).map(|_| workload.run(1).as_secs_f64());
            if other == 0 { each.fold(0.0, f64::max) } else { median(each) }
        }
    }
}

fn measure(criterion: &mut Criterion, row: usize, count: usize) -> Vec<Pair> {
    let (mut workers, mut pairs) = (None, Vec::new());
    let mut group = criterion.benchmark_group(ROWS[row].name);
    group.sampling_mode(SamplingMode::Flat).bench_function(BenchmarkId::from_parameter(count), |bencher| {
        let start = |other| Worker::start([row, other, count]);
        let (subject, other) = workers.get_or_insert_with(|| (start(0), ROWS[row].against.map(|_| start(1))));
        bencher.iter_custom(|frames| {
            let frame = subject.turn(frames);
            pairs.push((frame, other.as_mut().map(|other| other.turn(frames))));
            Duration::from_secs_f64(frame * frames as f64)
        });
    });
    // The rest were criterion's warm-up.
    pairs.split_off(pairs.len().saturating_sub(SAMPLES))
}

/// The instructions of a frame, from callgrind on the program `alone`. `None` if Valgrind is not installed.
fn instructions(workload: Named, count: usize, frames: u64) -> Option<f64> {
    let counts = concat!("--callgrind-out-file=", env!("CARGO_TARGET_TMPDIR"), "/callgrind.out");
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*workload::timed*", counts, env!("CARGO_BIN_EXE_alone")])
        .args([workload.name, &count.to_string(), &frames.to_string()])
        .output()
        .ok()?;
    let report = String::from_utf8_lossy(&output.stderr);
    let total = report.lines().find_map(|line| line.split_once("Collected :")?.1.trim().parse::<f64>().ok());
    let total = total.filter(|&total| output.status.success() && total > 0.0);
    Some(total.unwrap_or_else(|| panic!("callgrind counted nothing:\n{report}")) / frames as f64)
}

fn main() {
    Worker::serve(prepare);
    let mut criterion = Criterion::default()
        .sample_size(SAMPLES)
        .nresamples(10_000)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1100))
        .configure_from_args();
    let mut table = String::from("| Workload | Count | Frame | Against | Its frame | Ratio | Target |\n");
    table += "|---|--:|--:|---|--:|--:|--:|\n";
    for (index, row) in ROWS.iter().enumerate() {
        for &count in row.counts {
            let pairs = measure(&mut criterion, index, count);
            table += &match row.cost {
                _ if pairs.is_empty() => continue,
                Cost::Instructions(frames) => {
                    let mut counted = row.workloads().map(|workload| instructions(workload, count, frames));
                    match counted.next().flatten() {
                        Some(subject) => line(row, count, &[(subject, counted.next().flatten())]),
                        None => format!("| {} | {count} | needs Valgrind | | | | |\n", row.name),
                    }
                }
                Cost::Mean | Cost::WorstOf(_) => line(row, count, &pairs),
            };
        }
    }
    println!("\n{table}");
}

fn line(row: &Row, count: usize, pairs: &[Pair]) -> String {
    let is_counted = matches!(row.cost, Cost::Instructions(_));
    let time = |cost: f64| match is_counted {
        true => format!("{cost:.0} instructions"),
        false => format!("{:.1?}", Duration::from_secs_f64(cost)),
    };
    let verdict = |figure: f64, unit: &str| match row.target.filter(|_| count == row.counts[0]) {
        Some(target) => format!("{target}{unit}{}", if figure > target { ", missed" } else { "" }),
        None => String::new(),
    };
    let frame = median(pairs.iter().map(|pair| pair.0));
    let start = format!("| {} | {count} | {}", row.name, time(frame));
    let Some((against, _)) = row.against else {
        let verdict = if is_counted { verdict(frame, " instructions") } else { verdict(frame * 1e3, " ms") };
        return format!("{start} | | | | {verdict} |\n");
    };
    let other = time(median(pairs.iter().filter_map(|pair| pair.1)));
    let ratio = median(pairs.iter().filter_map(|&(subject, other)| Some(subject / other?)));
    format!("{start} | {against} | {other} | {ratio:.2} | {} |\n", verdict(ratio, ""))
}
