use deskhand_policy::PersonalData::{self, *};
use deskhand_policy::{is_personal_field, personal_data};

fn check(kind: PersonalData, texts: &str) {
    texts.split('|').for_each(|text| assert_eq!(personal_data(text.trim()), [kind], "{text}"));
}

#[test]
fn each_kind_is_known_in_its_usual_spellings() {
    check(
        Email,
        "ann.lee+x@mail.example. | 邮箱ann@mail.example谢谢 | ａｎｎ＠ｍａｉｌ．ｅｘａｍｐｌｅ | ?to=ann%40mail.example",
    );
    check(Phone, "+44 20 7946 0958 | (415) 555-0132 | 415-555-0132 | 06 12 34 56 78 | 电话13800138000 | 090-1234-5678");
    check(Phone, "phone: 4155550132 | +7 (912) 345-67-89 | (11) 91234-5678");
    check(Card, "4242 4242 4242 4242 | card 5555555555554444 12/29 | 3782-822463-10005 | 2 4242424242424242");
    check(Iban, "DE89 3704 0044 0532 0130 00 | pay GB82WEST12345698765432 today");
    check(NationalId, "123-45-6789 | 529.982.247-25 | 12345678Z | A123456789 | 11010519491231002X | 900101-1234567");
    check(NationalId, "RSSMRA85T10A562S | passport 987654321 | 10000000146");
    check(StreetAddress, "221B Baker Street | 3 rue des Lilas | Calle Mayor 5, Madrid | Hauptstraße 12 | Via Roma 10");
    check(
        StreetAddress,
        "ул. Ленина, д. 5 | 中山路100号 | 港区芝公園4丁目2-8 | 강남구 테헤란로 152 | Jl. Sudirman No. 5 | 99 ถนนสุขุมวิท",
    );
    check(Secret, "password=hunter22 | \"api_key\": \"a1b2c3d4\" | -----BEGIN PRIVATE KEY-----");
    check(Secret, &format!("ghp_{}", "a1".repeat(12)));
}

#[test]
fn kinds_are_listed_once_in_a_fixed_order() {
    assert_eq!(personal_data("+1 415 555 0132, a@b.example, c@d.example"), [Email, Phone]);
}

#[test]
fn everyday_text_is_not_personal() {
    let texts = "red running shoes size 42 | 1,299.00 | 12 500 000 | 2031-03-04 | 04.03.2031 10:30 | 03/04/2031 | \
        112-3456789-1234567 | order 0123456789 | #0123456789 | INV-2031-000123 | 4242 4242 4242 4241 | 9780306406157 | \
        react@18.2.0 | logo@2x.png | 2 TB hard drive | 10 ways to cook | 0.123456789 | 192.168.100.200 | 1700000000 | \
        d41d8cd98f00b204e9800998ecf8427e | 550e8400-e29b-41d4-a716-446655440000 | password: required | \
        send via email 2 | 10 20 30 40 50 | sk-learn-tutorial-for-beginners";
    texts.split('|').for_each(|text| assert_eq!(personal_data(text), [], "{text}"));
}

#[test]
fn a_field_is_personal_by_its_label_its_name_or_its_autocomplete() {
    let labels = "Full name|Date of birth|Nachname|Prénom|Apellidos|CPF|Codice fiscale|Фамилия|Doğum tarihi|Alamat|\
        Số điện thoại|ที่อยู่|お名前|생년월일|身份证号|聯絡電話";
    labels.split('|').for_each(|label| assert!(is_personal_field(label, "", ""), "{label}"));
    assert!(
        is_personal_field("", "billing[lastName]", "") && is_personal_field("Line 1", "", "shipping address-line1")
    );
    for label in
        ["Search by name", "Product name", "Quantity", "Order number", "Nom du fichier", "商品名", "Check-in date"]
    {
        assert!(!is_personal_field(label, "", "off"), "{label}");
    }
    assert!(!is_personal_field("File name", "name", ""));
}
