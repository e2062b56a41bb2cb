import base64
import random
import string
import textwrap
import uuid

import pytest

from memoryportal.core.secrets import holds_secret
from tests.support.made_up import made_up, password

CAPITALS = string.ascii_uppercase + string.digits


def segment(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


KEYS = {
    "ours": lambda: "mpt" + "_" + made_up(40),
    "anthropic": lambda: "sk-" + "ant-api03-" + made_up(90),
    "openai": lambda: "sk-" + "proj-" + made_up(60),
    "google": lambda: "AI" + "za" + made_up(35),
    "hugging face": lambda: "hf" + "_" + made_up(34, string.ascii_letters),
    "groq": lambda: "gsk" + "_" + made_up(52),
    "github": lambda: "gh" + "p_" + made_up(36),
    "github fine-grained": lambda: "github" + "_pat_" + made_up(22) + "_" + made_up(59),
    "aws": lambda: "AK" + "IA" + made_up(16, CAPITALS),
    "slack": lambda: "xo" + "xb-" + made_up(11, string.digits) + "-" + made_up(24).lower(),
    "stripe": lambda: "sk" + "_live_" + made_up(24),
    "jwt": lambda: ".".join([segment('{"alg":"HS256"}'), segment('{"sub":"1"}'), made_up(43)]),
    "private key": lambda: "-----BEGIN RSA " + "PRIVATE KEY-----",
    "url": lambda: f"postgres://app:{made_up(10)}@db.example.com/app",
    "url without user": lambda: f"redis://:{made_up(10)}@cache.example.com",
    "url query": lambda: f"https://example.com/hook?token={made_up(32, '0123456789abcdef')}",
    "hex key": lambda: f"api_key: {made_up(32, '0123456789abcdef')}",
    "bearer": lambda: f"Authorization: Bearer {made_up(12)}7{made_up(8)}",
}


@pytest.mark.parametrize("vendor", KEYS)
@pytest.mark.parametrize("frame", ["{}", "Use {} for CI.", "{}  # pragma: allowlist secret"])
def test_a_key_is_found(vendor, frame):
    assert holds_secret(frame.format(KEYS[vendor]()))


@pytest.mark.parametrize("value", [password(), "tulip" + "42", "paper" + "clipgarden"])
@pytest.mark.parametrize(
    "frame",
    [
        "export DB_PASSWORD={}",
        "PGPASSWORD='{}' psql",
        '"password": "{}"',
        "The password is {}",
        "the password for the staging database is {}.",
        "The admin password was changed to {}",
        "şifre: {}",
        "ŞİFRE: {}",
        "Veritabanı şifresi: {}",
        "sshpass -p {} ssh deploy@box",
        "Das Passwort lautet {}",
        "La contraseña es {}",
        "Le mot de passe est {}",
        "パスワードは{}です",
        "Пароль: {}",
        "mysql -u root -p{}",
    ],
)
def test_a_stated_password_is_found(frame, value):
    assert holds_secret(frame.format(value))


@pytest.mark.parametrize(
    "frame",
    [
        "veritabanı şifresi {}",
        "Şifreyi {} yaptım",
        "We changed the admin password to {}",
        "The password we use is {}",
        "Staging login: admin / {}",
        "The password for the shared printer on the second floor is {}",
        "Grafana is at grafana.internal, admin / {}",
        "creds: user:{}",
        "Staging credentials are ada@example.com / {}",
        "giriş bilgileri: ada / {}",
        "密码为{}",
        "Sunucunun parolası {}'dir.",
        "Wi-Fi şifremiz artık {} oldu",
        "Log in as admin with password {} and open the reports tab",
        "{} is the password of the NAS",
        "Das WLAN-Passwort ist {}, bitte nicht weitergeben",
    ],
)
@pytest.mark.parametrize("value", [password(), "tulip" + "42"])
def test_a_password_in_running_prose_is_found(frame, value):
    assert holds_secret(frame.format(value))


@pytest.mark.parametrize("gap", ["", " ", "-"])
def test_a_card_number_is_found_by_its_check_digit(gap):
    start = "45" + made_up(13, string.digits)
    numbers = [gap.join(textwrap.wrap(f"{start}{last}", 4)) for last in range(10)]
    assert sum(holds_secret(f"Pay for the domain with {number}.") for number in numbers) == 1


@pytest.mark.parametrize("place", range(1_500, 2_300, 37))
def test_a_secret_is_found_wherever_a_long_text_is_cut_into_windows(place):
    filler = "and so on " * 500
    assert holds_secret(f"{filler[:place]} the password of the NAS is {password()} {filler}")


def test_invisible_characters_hide_no_key():
    key = KEYS["github"]()
    assert holds_secret("\u200b".join(key))


def test_nearly_all_random_strings_of_no_vendor_are_found():
    dice = random.Random(1)
    strings = [
        "".join(dice.choices(string.ascii_letters + string.digits, k=32)) for _ in range(500)
    ]
    assert sum(holds_secret(f"Use {value} in CI") for value in strings) >= 490


@pytest.mark.parametrize(
    "text",
    [
        "Rotate passwords monthly",
        "The password is required.",
        "The password is case-sensitive.",
        "Never send the password to anyone.",
        "Password autofill does not work on Windows11",
        "For password resets ask @HelpDesk1",
        "Do not use the --password flag",
        "Set PASSWORD_MIN_LENGTH=12 and first_pass=enabled",
        "Call connect(password=db_password)",
        "Şifre artık gerekmiyor.",
        "Şifre 2024'te değişti",
        "Das Passwort ist abgelaufen.",
        "The cache key is user123",
        "The cache key is user:123:profile:v2",
        "Redis key: session:{user_id}:v2",
        "Run 20231108T142233_AddSha256IdxToS3Objects first",
        "See 2024_03_12_094512_CreateOAuth2PkceS256Table",
        "The login page is admin/login2",
        "The password for users who sign in with SSO is irrelevant.",
        "Pay with the test card " + "4242 " * 4,
        "The order is 1234 5678 9012 3456",
        "Login is down on port 8080",
        "The password is stored in 1Password under Staging.",
        "The admin password is in the vault.",
        "Each password is hashed with Argon2id",
        "Password reset links expire after 30 minutes; see SEC-142.",
        "Password policy: at least 12 characters",
        "A password is 12+ characters long",
        "Password reset uses OAuth2 since v2.3.1",
        "Şifreler her ay değiştirilir.",
        "Veritabanı şifresi kasada saklanır.",
        "Şifre: zorunlu",
        "Das Passwort ist geheim.",
        "パスワードは毎月変更する",
        "Set DB_PASSWORD=$DB_PASSWORD from the environment",
        "DB_PASSWORD=<your password>",
        "password = os.environ['DB_PASSWORD']",
        "Connect with postgres://user:password@localhost/app",
        "The API key is kept in STRIPE_SECRET_KEY.",
        "The token is valid for 3600 seconds",
        "max_tokens=4096 is the limit",
        "Never commit a private key or an API token.",
        "The regression came with 3f786850e387550fdab836ed7e6dc881de23001b",
        f"The tenant id is {uuid.UUID(int=2**100 + 987654321987654321)}",
        "Use AbstractOAuth2AuthenticationProcessingFilter for sign-in",
        "See src/components/CheckoutV2/PaymentForm3DSecure.tsx",
        "Embed with sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "Run migration 0042_add_i18n_s3_bucket_to_ec2_v2 first",
        "The plan is at https://docs.example.com/d/1aB2cD3eF4gH5iJ6kL7mN8oP9qR0sT/edit",
        "Clone with ssh://git@example.com:2222/team/app.git",
    ],
)
def test_talk_about_secrets_and_public_ids_are_fine(text):
    assert not holds_secret(text)
