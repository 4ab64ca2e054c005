import AggKit
import FoundationEssentials
import Glibc

extension Date {
    /// Such as `2026-03-02 09:30`, in the user's time zone.
    package var localText: String? { localText(format: "%Y-%m-%d %H:%M") }

    /// Such as `2 Mar 2026, 09:30 CET`, for someone who may be in another time zone than this machine.
    package var zonedText: String? { localText(format: "%-d %b %Y, %H:%M %Z") }

    private func localText(format: String) -> String? {
        var seconds = time_t(unixTime)
        var fields = tm()
        var text = [CChar](repeating: 0, count: 64)
        guard localtime_r(&seconds, &fields) != nil else { return nil }
        let length = strftime(&text, text.count, format, &fields)
        return String(decoding: text.prefix(length).map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}
