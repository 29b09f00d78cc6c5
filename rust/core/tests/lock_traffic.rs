//! What a lock-on server and its clients say to each other when messages are lost or nodes come late.

use hitcone_core::glam::Vec3;
use hitcone_core::lock::{
    Audience, Change, ClientList, MarkState, News, Reason, Refusal, Report, Request, Subject, Subscription,
};

const PILOT: i32 = 2;
const WATCHER: i32 = 3;
const PRIVATE: Audience = Audience { controlling_peer: PILOT, shares: false };
const SHARED: Audience = Audience { controlling_peer: PILOT, shares: true };
const NOTHING: News = News { changes: &[], has_details: false };
const PROGRESS: News = News { changes: &[], has_details: true };
const ADDED: News = News { changes: &[Change::Added(1)], has_details: false };

fn one_mark() -> Vec<MarkState> {
    let subject = Subject::Point(Vec3::X);
    vec![MarkState { id: 1, subject, position: Vec3::X, progress: 0.5, weapon_mask: 1 }]
}

fn say(clients: &mut ClientList, peer: i32, request: Request, now: f64) -> Result<Option<Request>, Refusal> {
    clients.receive(peer, &request.to_bytes(), PRIVATE, now)
}

/// The peer and the number of marks of each report.
fn told(clients: &mut ClientList, news: &News, audience: Audience, now: f64) -> Vec<(i32, usize)> {
    let reports = clients.reports(one_mark, news, audience, now);
    reports.iter().map(|(peer, report)| (*peer, report.marks.len())).collect()
}

fn with_listeners(peers: &[i32]) -> ClientList {
    let mut clients = ClientList::default();
    for peer in peers {
        say(&mut clients, *peer, Request::Listen, 0.0).unwrap();
    }
    told(&mut clients, &NOTHING, PRIVATE, 0.0);
    for peer in peers {
        say(&mut clients, *peer, Request::Acknowledge, 0.0).unwrap();
    }
    clients
}

#[test]
fn a_client_asks_ever_more_rarely_until_it_is_answered() {
    let mut subscription = Subscription::default();
    let asked: Vec<_> = (0..600).filter(|tick| subscription.should_ask(f64::from(*tick) / 64.0)).collect();
    assert_eq!(asked, [0, 16, 48, 112, 240, 496]);
    assert_eq!((1..100).filter(|turn| subscription.should_ask(f64::from(*turn) * 16.0)).count(), 99);
    subscription.receive(Report::default());
    assert!(!subscription.should_ask(1000.0));
}

#[test]
fn every_listener_is_answered_once_but_only_the_entitled_see_marks() {
    let mut clients = ClientList::default();
    for peer in [PILOT, WATCHER] {
        assert_eq!(say(&mut clients, peer, Request::Listen, 0.0), Ok(None));
    }
    assert_eq!(told(&mut clients, &NOTHING, PRIVATE, 0.0), [(PILOT, 1), (WATCHER, 0)]);
    assert_eq!(told(&mut clients, &NOTHING, PRIVATE, 0.0), []);
    assert_eq!(told(&mut clients, &ADDED, PRIVATE, 0.0), [(PILOT, 1)]);
    assert_eq!(told(&mut clients, &NOTHING, SHARED, 0.0), [(WATCHER, 1)]);
    assert_eq!(told(&mut clients, &NOTHING, PRIVATE, 0.0), [(WATCHER, 0)]);
}

#[test]
fn a_request_counts_as_listening_if_the_listen_was_lost() {
    let mut clients = ClientList::default();
    assert_eq!(say(&mut clients, PILOT, Request::Clear, 0.0), Ok(Some(Request::Clear)));
    assert_eq!(told(&mut clients, &NOTHING, PRIVATE, 0.0), [(PILOT, 1)]);
}

#[test]
fn only_the_controlling_peer_is_obeyed_and_told_of_refusals() {
    let mut clients = with_listeners(&[PILOT, WATCHER]);
    assert_eq!(say(&mut clients, WATCHER, Request::Clear, 0.0), Err(Refusal::WrongSender));
    let refused = News { changes: &[Change::Rejected(Reason::Full)], has_details: false };
    let reports = clients.reports(one_mark, &refused, SHARED, 0.0);
    assert_eq!(reports.iter().map(|(_, report)| report.changes.len()).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn a_client_that_falls_silent_is_left_alone_and_catches_up_when_it_speaks() {
    let mut clients = with_listeners(&[PILOT]);
    let sent: usize =
        (0..100).map(|tenth| told(&mut clients, &PROGRESS, PRIVATE, f64::from(tenth) / 10.0).len()).sum();
    assert_eq!(sent, 3);
    assert_eq!(told(&mut clients, &ADDED, PRIVATE, 10.0), []);
    say(&mut clients, PILOT, Request::Acknowledge, 11.0).unwrap();
    assert_eq!(told(&mut clients, &NOTHING, PRIVATE, 11.0), [(PILOT, 1)]);
}

#[test]
fn changes_do_not_wait_for_acknowledgements_and_those_cost_no_rate() {
    let mut clients = with_listeners(&[PILOT]);
    for _ in 0..200 {
        assert_eq!(told(&mut clients, &ADDED, PRIVATE, 0.0), [(PILOT, 1)]);
    }
    for _ in 0..200 {
        assert_eq!(say(&mut clients, PILOT, Request::Acknowledge, 0.1), Ok(None));
    }
    let mut flood = (0..100).map(|_| say(&mut clients, PILOT, Request::Acknowledge, 0.1));
    assert!(flood.any(|outcome| outcome == Err(Refusal::TooFast)), "one that nothing called for does");
}

#[test]
fn an_empty_message_is_malformed_and_counts_against_the_rate() {
    let mut clients = ClientList::default();
    let outcomes: Vec<_> = (0..100).map(|_| clients.receive(PILOT, &[], PRIVATE, 0.0)).collect();
    assert_eq!((&outcomes[0], &outcomes[99]), (&Err(Refusal::Malformed), &Err(Refusal::TooFast)));
    assert_eq!(told(&mut clients, &ADDED, PRIVATE, 0.0), []);
}

#[test]
fn a_successor_clears_the_old_marks_before_it_reports_its_own() {
    let mut clients = with_listeners(&[PILOT, WATCHER]).for_successor();
    assert_eq!(told(&mut clients, &ADDED, PRIVATE, 0.0), [(PILOT, 0), (PILOT, 1)]);
}

#[test]
fn a_lost_acknowledgement_does_not_cut_a_client_off() {
    let mut clients = with_listeners(&[PILOT]);
    told(&mut clients, &ADDED, PRIVATE, 0.0);
    assert_eq!(told(&mut clients.for_successor(), &ADDED, PRIVATE, 10.0), [(PILOT, 0), (PILOT, 1)]);
    assert_eq!(told(&mut clients, &ADDED, PRIVATE, 10.0), []);
    say(&mut clients, PILOT, Request::Clear, 11.0).unwrap();
    assert_eq!(told(&mut clients, &NOTHING, PRIVATE, 11.0), [(PILOT, 1)]);
}
