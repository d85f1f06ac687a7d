import assert from 'node:assert/strict';
import iconv from 'iconv-lite';
import { decodeText } from '../../src/base/decode';

const COMMENTS = {
  shift_jis: ['合計', '税込み', 'エラー', '初期化', '消費税を計算する', '顧客番号', '東京'],
  'euc-jp': ['合計', '値を返す'],
  'euc-kr': ['합계', '사용자 이름', '오류 처리', '할인 적용', '안녕하세요'],
  gbk: ['合计', '用户名', '计算总价', '初始化', '你好世界'],
  big5: ['合計', '使用者名稱', '計算總價', '錯誤處理', '你好'],
  'windows-1251': ['Итого', 'сумма', 'цена с налогом', 'Привет, мир', 'ОШИБКА'],
  'koi8-r': ['сумма заказа'],
  latin1: ['café', 'Größe', 'año', 'déjà payé', 'ação', '© 2020', 'für', 'Über', '20 °C', 'à faire'],
  'iso-8859-7': [
    'Υπολογίζει το συνολικό ποσό της παραγγελίας και την έκπτωση για τον πελάτη του καταστήματος',
  ],
  'iso-8859-2': [
    'Oblicza całkowitą wartość zamówienia, które nie zostało jeszcze opłacone przez użytkownika',
  ],
};

describe('a comment in a legacy encoding', () => {
  for (const [encoding, comments] of Object.entries(COMMENTS))
    it(`is readable in ${encoding}, alone or after much code`, () => {
      for (const code of ['', 'export const total = (items) => sum(items);\n'.repeat(1000)]) {
        const read = (comment) => decodeText(iconv.encode(`${code}// ${comment}\n`, encoding));
        assert.deepEqual(
          comments.map((comment) => read(comment).slice(code.length + 3, -1)),
          comments,
        );
      }
    });
});
