import CCurses
import Rendering

/// Turns what curses reads into ``Input``.
struct Keyboard {
    private static let pasteStart: Int32 = 1001
    private static let pasteEnd: Int32 = 1002
    private static let answerStart: Int32 = 1003
    private static let names: [Int32: String] = [
        KEY_UP: "up", KEY_DOWN: "down", KEY_LEFT: "left", KEY_RIGHT: "right", KEY_HOME: "home", KEY_END: "end",
        KEY_PPAGE: "pageup", KEY_NPAGE: "pagedown", KEY_ENTER: "enter", KEY_BTAB: "backtab",
        KEY_BACKSPACE: "backspace", KEY_DC: "delete",
    ]

    /// What the terminal can draw, with what it has answered about that.
    var graphics = TerminalGraphics.current
    private var pasted: String?
    private var answer: String?

    init() {
        cbreak()
        noecho()
        keypad(agg_window(), true)
        nodelay(agg_window(), true)
        set_escdelay(25)
        mouseinterval(0)
        define_key("\u{1B}[200~", Self.pasteStart)
        define_key("\u{1B}[201~", Self.pasteEnd)
        define_key(TerminalGraphics.startOfAnswer, Self.answerStart)
    }

    /// All that is waiting, without blocking.
    mutating func read() -> [Input] {
        var inputs: [Input] = []
        var value: wint_t = 0
        while case let kind = get_wch(&value), kind != ERR {
            if let input = kind == KEY_CODE_YES ? special(Int32(value)) : typed(value) { inputs.append(input) }
        }
        return inputs
    }

    private mutating func special(_ code: Int32) -> Input? {
        switch code {
        case Self.pasteStart:
            pasted = ""
            return nil
        case Self.pasteEnd: return pasted.take().map(Input.paste)
        case Self.answerStart:
            answer = ""
            return nil
        case KEY_MOUSE: return mouse()
        default: return Self.names[code].map(Input.key)
        }
    }

    private mutating func typed(_ value: UInt32) -> Input? {
        guard let scalar = Unicode.Scalar(value) else { return nil }
        guard answer == nil else { return answered(Character(scalar)) }
        guard pasted == nil else {
            pasted?.unicodeScalars.append(scalar)
            return nil
        }
        return switch value {
        case 0x09: .key("tab")
        case 0x0A, 0x0D: .key("enter")
        case 0x1B: .key("escape")
        case 0x20: .key("space")
        case 0x08, 0x7F: .key("backspace")
        case 0x01...0x1A: .key("ctrl-" + String(Unicode.Scalar(UInt8(value) + 0x60)))
        default: .key(String(scalar))
        }
    }

    private mutating func answered(_ character: Character) -> Input? {
        if character.isNumber || character == ";" {
            answer?.append(character)
            return nil
        }
        guard let whole = answer.take(), character == "c" else { return nil }
        graphics.learn(from: whole)
        return .graphics(graphics)
    }

    private func mouse() -> Input? {
        var event = MEVENT()
        guard getmouse(&event) == OK else { return nil }
        let cell = Cell(column: Int(event.x), row: Int(event.y))
        if event.bstate & agg_wheel_up != 0 { return .wheel(cell, lines: -3) }
        if event.bstate & agg_wheel_down != 0 { return .wheel(cell, lines: 3) }
        return event.bstate & agg_click != 0 ? .click(cell) : nil
    }
}
