import AggKit
import Glibc
import Platform
import Subprocess
import Support

/// The user's terminal emulator, pager and editor.
package enum Terminal {
    /// Emulators, each with the flag that precedes a command.
    private static let emulators: [[String]] = [
        ["xdg-terminal-exec"], ["x-terminal-emulator", "-e"], ["gnome-terminal", "--"], ["konsole", "-e"],
        ["xfce4-terminal", "-x"], ["kitty"], ["alacritty", "-e"], ["foot"], ["wezterm", "start", "--"],
        ["xterm", "-e"],
    ]

    /// Runs `command` in a new window.
    ///
    /// - Returns: `false` if no terminal would start.
    package static func openWindow(running command: [String], environment: [String: String]) async throws -> Bool {
        var chosen = ShellWords.split(Environment["TERMINAL"] ?? "")
        if chosen.count == 1 { chosen += emulators.first { $0[0] == Path(chosen[0]).name }?.dropFirst() ?? ["-e"] }
        for emulator in [chosen] + emulators where emulator.first.flatMap(Program.find) != nil {
            let ending = try await Program(emulator + command, environment: environment).launch(grace: 0.5)
            let hasFailed = ending?.isSuccess == false
            if !hasFailed { return true }
        }
        return false
    }

    /// Shows `text` through $PAGER or less.
    ///
    /// - Returns: `false` if there is no pager.
    package static func page(_ text: String) throws -> Bool {
        let command = ShellWords.split(Environment["PAGER"] ?? "less")
        guard command.first.flatMap(Program.find) != nil else { return false }
        // Whatever options the user prefers, less must pass colours through.
        let options = Environment["LESS"].map { $0 + " -R" } ?? "-FRX"
        _ = try Program(command, environment: ["LESS": options]).runInForeground(input: text)
        return true
    }

    /// Lets the user edit `file` in $VISUAL or $EDITOR.
    package static func edit(_ file: Path) throws {
        let chosen = (Environment["VISUAL"] ?? Environment["EDITOR"]).map(ShellWords.split)
        let installed = ["editor", "nano", "vi"].first { Program.find($0) != nil }
        guard let command = chosen ?? installed.map({ [$0] }) else {
            throw AggError(.failed, "No editor was found.", remedy: "Name one in EDITOR.")
        }
        let ending = try Program(command + [file.description]).runInForeground()
        guard ending.isSuccess else { throw AggError(.failed, "The editor \(ending), so nothing was sent.") }
    }

    /// Reads one line from the terminal, without echoing it if it `isSecret`.
    package static func ask(_ prompt: String, isSecret: Bool = false) throws -> String? {
        guard isSecret else {
            try Descriptor.error.write(prompt)
            return readLine()
        }
        var settings = termios()
        guard tcgetattr(STDIN_FILENO, &settings) == 0 else { throw AggError.system("hide what is typed") }
        let restore: @Sendable () -> Void = { [settings] in
            withUnsafePointer(to: settings) { _ = tcsetattr(STDIN_FILENO, TCSANOW, $0) }
        }
        settings.c_lflag = settings.c_lflag & ~tcflag_t(ECHO) | tcflag_t(ECHONL)
        Interruption.setCleanUp(restore)
        defer {
            restore()
            Interruption.setCleanUp(nil)
        }
        tcsetattr(STDIN_FILENO, TCSANOW, &settings)
        return try ask(prompt)
    }
}
