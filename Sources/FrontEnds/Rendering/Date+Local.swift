import AggKit
import FoundationEssentials
import Glibc

extension Date {
    /// Such as `2026-03-02 09:30`, in the user's time zone.
    package var localText: String? {
        var seconds = time_t(unixTime)
        var fields = tm()
        var text = [CChar](repeating: 0, count: 32)
        guard localtime_r(&seconds, &fields) != nil else { return nil }
        let length = strftime(&text, text.count, "%Y-%m-%d %H:%M", &fields)
        return String(decoding: text.prefix(length).map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}
