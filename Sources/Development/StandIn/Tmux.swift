import AggKit
import Platform

/// A terminal in a private tmux server, with a shell in it.
package struct Tmux: Sendable {
    private let sandbox: Sandbox
    /// Each server has a socket of its own, since one that was told to end still listens for a moment.
    private let socket = "tmux-\(UInt32.random(in: .min ... .max)).socket"

    /// Types `command` into a new terminal, hands the terminal to `work`, and then ends the server.
    package static func running(
        _ command: String, in sandbox: Sandbox, columns: Int = 140, rows: Int = 40,
        _ work: (Tmux) async throws -> Void
    ) async throws {
        let terminal = Tmux(sandbox: sandbox)
        try (sandbox.folder / "tmux.conf").write(
            "set -g default-terminal tmux-256color\nset -g status off\nset -g set-clipboard on\nset -s escape-time 0\n")
        try await terminal.tmux("new-session", "-d", "-x", "\(columns)", "-y", "\(rows)", "bash --norc")
        do {
            try await terminal.type(command)
            try await work(terminal)
        } catch {
            try await terminal.tmux("kill-server")
            throw error
        }
        try await terminal.tmux("kill-server")
    }

    /// Presses keys, by tmux's names for them.
    package func press(_ keys: String...) async throws { try await tmux(["send-keys"] + keys) }

    /// Types a line and presses Enter.
    package func type(_ line: String) async throws {
        try await tmux("send-keys", "-l", line)
        try await press("Enter")
    }

    package func resize(columns: Int, rows: Int) async throws {
        try await tmux("resize-window", "-x", "\(columns)", "-y", "\(rows)")
    }

    package func screen(withStyles: Bool = false) async throws -> String {
        try await tmux(["capture-pane", "-p"] + (withStyles ? ["-e", "-N"] : []))
    }

    /// Waits until the screen shows `text`, or no longer does, and returns the screen.
    @discardableResult
    package func wait(for text: String, isShown: Bool = true) async throws -> String {
        var last = ""
        try await eventually("“\(text)” \(isShown ? "on" : "off") the screen:\n\(last)") {
            last = try await screen()
            return last.contains(text) == isShown
        }
        return last
    }

    @discardableResult
    package func tmux(_ arguments: String...) async throws -> String { try await tmux(arguments) }

    @discardableResult
    private func tmux(_ arguments: [String]) async throws -> String {
        try await sandbox.succeed(["tmux", "-u", "-S", socket, "-f", "tmux.conf"] + arguments)
    }
}

/// Waits for `isMet`. The deadline only keeps a failure from hanging, so it is generous.
package func eventually(_ what: @autoclosure () -> String, _ isMet: () async throws -> Bool) async throws {
    let deadline = ContinuousClock.now + .seconds(60)
    while try await !isMet() {
        guard .now < deadline else { throw AggError(.failed, "Gave up waiting for \(what())") }
        try await Task.sleep(for: .milliseconds(40))
    }
}
