"""Whose certificates are trusted, and what to do about one that is not."""

import logging
import os
import ssl
from pathlib import Path

from evalcite.core.language import Phrase

log = logging.getLogger(__name__)

_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE")
_UNUSABLE = Phrase(
    "{variable} names {path}, from which no certificate can be read. Give it a PEM or DER file, or unset it.",
    "{variable} 指向 {path}，但从中读不出证书。请改为 PEM 或 DER 文件，或取消该变量。",
)
_UNTRUSTED = Phrase(
    "The certificate of {host} is not trusted ({why}). If your organisation or its proxy has an authority "
    "of its own, name its certificate in SSL_CERT_FILE, with any intermediate ones that the server omits.",
    "{host} 的证书不受信任（{why}）。若贵单位或其代理使用自己的证书颁发机构，"
    "请用 SSL_CERT_FILE 指定该机构的证书，并附上服务器未发送的中间证书。",
)
_EXPIRED = Phrase(
    "The certificate of {host} has expired. Ask its owner to renew it, or check this machine's clock.",
    "{host} 的证书已过期。请让其所有者续期，或检查本机的时钟。",
)
_EARLY = Phrase(
    "The certificate of {host} is not valid yet. Check this machine's clock.",
    "{host} 的证书尚未生效。请检查本机的时钟。",
)
_MISNAMED = Phrase(
    "The certificate of {host} is for another name. Use a name that the certificate has, or ask its owner "
    "to add this one.",
    "{host} 的证书是签发给其他名称的。请改用证书中已有的名称，或让其所有者加上这个名称。",
)
_NOT_TLS = Phrase(
    "{host} does not speak https on that port. Check the port, or write http:// in its address.",
    "{host} 的该端口不使用 https。请检查端口，或把地址改为 http://。",
)
_MUTUAL = Phrase(
    "{host} wants a client certificate, and evalcite sends none. Reach it through a local proxy that does.",
    "{host} 要求客户端证书，而 evalcite 不发送这种证书。请通过能发送该证书的本地代理访问它。",
)
_FAILED = Phrase(
    "No secure connection to {host} could be agreed ({why}). Ask its owner whether that port offers "
    "TLS 1.2 or later under this name, and whether it wants a client certificate.",
    "无法与 {host} 建立安全连接（{why}）。请向其所有者确认该名称和端口是否支持 TLS 1.2 或更高版本，"
    "以及是否要求客户端证书。",
)
_BY_VERIFY_CODE = {9: _EARLY, 10: _EXPIRED, 62: _MISNAMED, 64: _MISNAMED}
"""OpenSSL's X509_V_ERR numbers, which Python has no names for."""
_BY_REASON = {
    **dict.fromkeys(("WRONG_VERSION_NUMBER", "PACKET_LENGTH_TOO_LONG"), _NOT_TLS),
    "TLSV13_ALERT_CERTIFICATE_REQUIRED": _MUTUAL,
}
"""These last, even where they come after the handshake or through SOCKS, which does not say when."""


def context() -> ssl.SSLContext:
    """It trusts the system's authorities, and those that the environment names now."""
    made = ssl.create_default_context()
    made.set_alpn_protocols(["http/1.1"])
    for variable in filter(os.environ.get, _VARIABLES):
        path = Path(os.environ[variable])
        try:
            if b"-----BEGIN" in (data := path.read_bytes()):
                made.load_verify_locations(path)
            else:
                made.load_verify_locations(cadata=data)
        except (OSError, ValueError):
            log.warning("%s", _UNUSABLE(variable=variable, path=path))
    return made


def fault(error: Exception, host: str, *, in_handshake: bool) -> str | None:
    """None unless TLS is what failed, and would fail again."""
    cause: BaseException | None = error
    while cause and not getattr(cause, "library", None):  # aiohttp's wrappers are SSLErrors without one.
        cause = cause.__cause__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return _BY_VERIFY_CODE.get(cause.verify_code, _UNTRUSTED)(host=host, why=cause.verify_message)
    if not isinstance(cause, ssl.SSLError):
        return None
    if cause.reason in _BY_REASON:
        return _BY_REASON[cause.reason](host=host)
    return _FAILED(host=host, why=cause.reason) if in_handshake else None
