import AggKit
import Host
import Model
import Support

/// Mutes people and changes the notes on them, and words what came of that.
struct PersonChanges {
    let host: Aggregator

    func setMuted(_ isMuted: Bool, _ person: Person) async throws -> Outcome {
        try await isMuted ? mute(person) : unmute(person)
    }

    func setNote(_ text: String, on person: Person) async throws -> Outcome {
        let isRemoval = try People.note(from: text) == nil
        guard let undo = try await host.people.setNote(text, on: person) else {
            return Outcome(isRemoval ? "You have no note on \(person.name)." : "That is your note already.")
        }
        return Outcome("\(isRemoval ? "Removed" : "Saved") your note on \(person.name).", undo: undo)
    }

    private func mute(_ person: Person) async throws -> Outcome {
        guard let undo = try await host.people.mute(person) else { return Outcome("\(person.name) is muted already.") }
        let message = "Muted \(person.name). Their stories are hidden, and their comments are folded."
        return Outcome(message, undo: undo, extent: .rows)
    }

    private func unmute(_ person: Person) async throws -> Outcome {
        let unmuting = try await host.people.unmute(person)
        let notices = unmuting.remaining.map {
            Notice(warning: "The mute `\($0)` still covers \(person.name). Remove it, or mute it again without them.")
        }
        guard let undo = unmuting.undo else {
            return Outcome(notices.isEmpty ? "\(person.name) is not muted." : nil, notices: notices)
        }
        // A mute such as `author:pg` held on every site, so the user is told that it has gone.
        let wider = unmuting.removed.filter { $0 != person.query }.map { " Removed the mute `\($0)`." }
        return Outcome("Unmuted \(person.name)." + wider.joined(), undo: undo, extent: .rows, notices: notices)
    }
}
